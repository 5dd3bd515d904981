// GNU C's vectors. One that fits a register is a value, and a small one is the low part of a V128.
// A larger one stays in memory like a structure, and is worked on a register at a time. What MIR
// has no vector opcode for is done lane by lane.

#include "mir/ir/vectors.h"

#include <algorithm>

#include "frontend/lower/function_lowering.h"

namespace minicc::c {

using enum ExprKind;

namespace {

/// None if MIR has no such lanes.
MirType lanesOf(const Type* vector) {
  bool isPlain = vector->base->isInteger() || vector->base->is(TypeKind::Float) ||
                 vector->base->is(TypeKind::Double);
  return isPlain ? registerTypeOf(vector->base) : MirType::None;
}

/// How a vector smaller than a V128 is loaded and stored.
MirType wordOf(const Type* vector) {
  return vector->size == sizeof(double) ? MirType::F64 : integerOfSize(vector->size);
}

Opcode opcodeOf(ExprKind kind, const Type* element) {
  switch (kind) {
    case Add: return Opcode::VectorAdd;
    case Subtract: return Opcode::VectorSub;
    case Multiply: return Opcode::VectorMul;
    case Divide: return Opcode::VectorDiv;
    case ShiftLeft: return Opcode::VectorShl;
    case ShiftRight: return element->isSigned ? Opcode::VectorAShr : Opcode::VectorLShr;
    case And: return Opcode::VectorAnd;
    case Or: return Opcode::VectorOr;
    default: return Opcode::VectorXor;
  }
}

}  // namespace

MirType FunctionLowering::registerOfVector(const Type* type) const {
  bool fits = type->size <= sizeOf(widestVector(function_.features())) &&
              !function_.is(FunctionFlag::GeneralRegistersOnly);
  return fits ? vectorOfSize(type->size) : MirType::None;
}

Value FunctionLowering::loadVector(const Place& place) {
  if (place.type->size >= sizeOf(MirType::V128))
    return {emit().load(registerOfVector(place.type), place.address, accessTo(place))};
  Operand word = emit().load(wordOf(place.type), place.address, accessTo(place));
  if (word.type < MirType::I32) word = builder_.resizeInteger(MirType::I32, word, false);
  return {builder_.compute(Opcode::VectorFrom, word.type, MirType::V128, {word})};
}

void FunctionLowering::storeVector(const Place& place, Operand vector) {
  if (place.type->size < sizeOf(MirType::V128)) {
    MirType word = std::max(wordOf(place.type), MirType::I32);
    vector = emit().compute(Opcode::VectorFirst, word, word, {vector});
    if (isInteger(word)) vector = builder_.resizeInteger(wordOf(place.type), vector, false);
  }
  emit().store(vector, place.address, accessTo(place));
}

/// Makes a vector of `type` from the results of `compute(part)`, where `part(value)` is that
/// register's worth of an operand of the same size.
template <class Compute>
Value FunctionLowering::byRegisters(const Type* type, Compute compute) {
  if (registerOfVector(type) != MirType::None)
    return {compute([](Value whole) { return whole.first; })};
  MirType width = widestVector(function_.features());
  Place result = temporary(type);
  for (uint64_t offset = 0; offset < type->size; offset += sizeOf(width)) {
    checkSize();
    auto part = [&](Value whole) {
      return whole.first.isAddress() ? emit().load(width, whole.first.at(int64_t(offset)))
                                     : whole.first;
    };
    Operand computed = compute(part);
    emit().store(computed, result.address.at(int64_t(offset)));
  }
  return load(result);
}

template <class Compute>
Value FunctionLowering::byLanes(const Type* type, Compute compute) {
  if (hasVectorOpcodes(type) && registerOfVector(type) != MirType::None) {
    std::vector<Operand> scalars(laneCount(registerOfVector(type), lanesOf(type)),
                                 Operand::ofBits(lanesOf(type), 0));
    for (uint64_t k = 0; k < type->length; ++k) scalars[k] = compute(k).first;
    return {buildVector(emit(), scalars)};
  }
  Place result = temporary(type);
  for (uint64_t k = 0; k < type->length; ++k) {
    checkSize();
    store(partOf(result, type->base, k * type->base->size), compute(k));
  }
  return load(result);
}

Value FunctionLowering::laneAt(Operand memory, const Type* element, uint64_t lane) {
  return load({memory.at(int64_t(lane * element->size)), element, nullptr, 1, true});
}

bool FunctionLowering::hasVectorOpcodes(const Type* type) const {
  return lanesOf(type) != MirType::None && !function_.is(FunctionFlag::GeneralRegistersOnly);
}

/// `b` is a vector too, or the count of a shift.
Value FunctionLowering::computeVector(ExprKind kind, const Type* type, Value a, Value b) {
  const Type* element = type->base;
  bool hasCount = !b.first.isAddress() && isInteger(b.first.type);
  // The spare lanes of a small vector would be divided by zero.
  bool divides = (kind == Divide || kind == Remainder) &&
                 (element->isInteger() || type->size < sizeOf(MirType::V128));
  if (hasVectorOpcodes(type) && !divides) {
    return byRegisters(type, [&](auto part) {
      Operand x = part(a);
      Operand y = part(b);
      return isComparison(kind)
                 ? compareLanes(emit(), conditionOf(kind, element), lanesOf(type), x, y)
                 : lanewise(emit(), opcodeOf(kind, element), lanesOf(type), {x, y});
    });
  }
  Operand left = inMemory(a, type);
  Operand right = hasCount ? Operand() : inMemory(b, type);
  const Type* promoted = types_.promoted(element);
  const Type* result = isComparison(kind) ? types_.masksOf(type) : type;
  return byLanes(result, [&](uint64_t k) {
    Value x = convert(laneAt(left, element, k), element, promoted);
    Value y = hasCount ? b : convert(laneAt(right, element, k), element, promoted);
    if (!isComparison(kind)) return convert(compute(kind, promoted, x, y), promoted, element);
    Operand truth = truthOf(compare(kind, promoted, x, y));
    return convert({emit().unary(Opcode::Neg, truth)}, types_.intType(), result->base);
  });
}

Value FunctionLowering::splatVector(const Type* type, Value scalar) {
  // Spare lanes of floats are zeros, or they could raise exceptions.
  bool hasSpareFloats = type->base->isFloating() && type->size < sizeOf(MirType::V128);
  if (!hasVectorOpcodes(type) || hasSpareFloats)
    return byLanes(type, [&](uint64_t) { return scalar; });
  MirType width = std::min(vectorOfSize(type->size), widestVector(function_.features()));
  Operand whole = splat(emit(), width, scalar.first);
  return byRegisters(type, [&](auto) { return whole; });
}

/// Negate or Complement.
Value FunctionLowering::invertVector(ExprKind kind, const Type* type, Value x) {
  const Type* element = type->base;
  if (kind == Complement)
    return computeVector(Xor, type, x, splatVector(type, constant(-1, element)));
  if (element->isInteger())
    return computeVector(Subtract, type, splatVector(type, zero(element)), x);
  if (hasVectorOpcodes(type))
    return computeVector(Xor, type, x, splatVector(type, realConstant(-0.0L, element)));
  Operand memory = inMemory(x, type);
  return byLanes(type, [&](uint64_t k) { return negate(element, laneAt(memory, element, k)); });
}

/// No operand unless a few opcodes do it.
Operand FunctionLowering::convertRegister(Operand x, const Type* from, const Type* to) {
  MirType source = lanesOf(from);
  MirType target = lanesOf(to);
  MirType width = registerOfVector(to);
  if (source == target) return x;
  if (isInteger(source) && isInteger(target) && target < source) {
    LaneOrder order = laneSequence(to->length, 0, int(sizeOf(source) / sizeOf(target)));
    order.resize(laneCount(width, target), kAnyLane);
    return permute(emit(), target, x, x, order);
  }
  // Narrow integers are exact as signed ones of 32 bits.
  for (; isInteger(source) && source < (isFloat(target) ? MirType::I32 : target);
       source = integerOfSize(uint64_t{2} * sizeOf(source))) {
    x = emit().compute(from->base->isSigned ? Opcode::VectorSExt : Opcode::VectorZExt, source,
                       vectorOfSize(to->length * 2 * sizeOf(source)), {x});
  }
  if (source == target) return x;
  auto isWord = [](MirType lanes, const Type* vector) {
    return lanes == MirType::F32 ||
           (lanes == MirType::I32 &&
            (vector->base->isSigned || vector->base->size < sizeof(int32_t)));
  };
  if (isWord(source, from) && target == MirType::F64)
    return emit().compute(Opcode::VectorToDouble, source, width, {x});
  if (source == MirType::F64 && isWord(target, to))
    return emit().compute(Opcode::VectorFromDouble, target, width, {x});
  return isWord(source, from) && isWord(target, to)
             ? lanewise(emit(), Opcode::VectorConvert, source, {x})
             : Operand();
}

Value FunctionLowering::convertVector(Value x, const Type* from, const Type* to) {
  if (!from->isVector()) return splatVector(to, x);
  auto isHeld = [&](const Type* type) {
    return hasVectorOpcodes(type) && registerOfVector(type) != MirType::None;
  };
  if (Operand converted =
          isHeld(from) && isHeld(to) ? convertRegister(x.first, from, to) : Operand())
    return {converted};
  Operand memory = inMemory(x, from);
  return byLanes(
      to, [&](uint64_t k) { return convert(laneAt(memory, from->base, k), from->base, to->base); });
}

/// No operand unless the initializer gives whole lanes, in order.
Operand FunctionLowering::buildFromInitializer(const Type* type, const Initializer& initializer) {
  if (!hasVectorOpcodes(type) || registerOfVector(type) == MirType::None) return {};
  for (uint64_t offset = 0; const InitializerEntry& entry : initializer.entries) {
    if (!entry.value || entry.value->type->plain != type->base || entry.offset != offset) return {};
    offset += entry.size;
  }
  std::vector<Operand> scalars;
  for (const InitializerEntry& entry : initializer.entries) scalars.push_back(scalar(entry.value));
  scalars.resize(laneCount(registerOfVector(type), lanesOf(type)),
                 Operand::ofBits(lanesOf(type), 0));
  return buildVector(emit(), scalars);
}

Value FunctionLowering::lowerShuffle(const BuiltinExpr& call) {
  const Type* source = call.arguments[0]->type;
  const Type* element = call.type->base;
  Value a = snapshot(evaluate(call.arguments[0]), source);
  Value b = call.arguments[1] == call.arguments[0]
                ? a
                : snapshot(evaluate(call.arguments[1]), call.arguments[1]->type);
  bool hasMask = call.builtin == Builtin::Shuffle;
  Value mask = hasMask ? evaluate(call.arguments[2]) : Value();
  builder_.location = call.location;

  // The indices, if they are known, count the lanes of `a` and then those of `b`.
  LaneOrder order;
  std::optional<VectorBits> bits =
      hasMask && element->size <= sizeof(uint64_t) && isVector(mask.first.type)
          ? constantBits(function_, mask.first)
          : std::nullopt;
  for (unsigned k = 0; k < call.type->length && (bits || !hasMask); ++k) {
    order.push_back(int(bits ? laneOf(*bits, integerOfSize(element->size), k).unsignedNumber() %
                                   (2 * source->length)
                             : integerOf(call.arguments[2 + k])));
  }
  MirType width = registerOfVector(call.type);
  // Spare lanes of floats must be zeros, which raise no exception.
  bool hasSpareFloats = element->isFloating() && call.type->size < sizeOf(MirType::V128);
  if (!order.empty() && hasVectorOpcodes(source) && width != MirType::None && !hasSpareFloats &&
      isVector(a.first.type) && a.first.type == b.first.type) {
    int spare = int(laneCount(a.first.type, lanesOf(source)) - source->length);
    for (int& lane : order) lane += lane >= int(source->length) ? spare : 0;
    order.resize(laneCount(width, lanesOf(source)), kAnyLane);
    return {permute(emit(), lanesOf(source), a.first, b.first, order)};
  }

  const Type* second = call.arguments[1]->type;
  Operand both = newSlot(source->size + second->size, sizeOf(MirType::V128));
  store({both, source->plain, nullptr, 1, true}, a);
  store({both.at(int64_t(source->size)), second->plain, nullptr, 1, true}, b);
  if (!order.empty())
    return byLanes(call.type,
                   [&](uint64_t k) { return laneAt(both, element, std::max(order[k], 0)); });
  const Type* index = call.arguments[2]->type->base;
  Operand indices = inMemory(mask, call.arguments[2]->type);
  return byLanes(call.type, [&](uint64_t k) {
    Operand lane = convert(laneAt(indices, index, k), index, types_.sizeType()).first;
    Operand offset = fold(Opcode::Mul, fold(Opcode::And, lane, int64_t(2 * source->length - 1)),
                          int64_t(element->size));
    return laneAt(emit().binary(Opcode::PointerAdd, both.plain(), offset), element, 0);
  });
}

}  // namespace minicc::c
