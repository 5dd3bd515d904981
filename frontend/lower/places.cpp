// The addresses of lvalues, and loads and stores of every type.
#include <algorithm>
#include <bit>

#include "frontend/lower/function_lowering.h"
#include "mir/ir/alias_type.h"

namespace minicc::c {
namespace {

constexpr uint32_t kLargestNotedAlignment = 16;
constexpr unsigned kWordSize = 8;

/// Types that may not be used to reach each other's objects get different numbers (C17 6.5p7).
enum AliasType : uint8_t { kAnything, kShort, kInt, kLong, kFloat, kDouble, kPointer, kBitField };

AliasType aliasTypeOf(const Type* type) {
  if (type->isPointer()) return kPointer;
  switch (registerTypeOf(type)) {
    case MirType::I16: return kShort;
    case MirType::I32: return kInt;
    case MirType::I64: return kLong;
    case MirType::F32: return kFloat;
    case MirType::F64: return kDouble;
    default: return kAnything;
  }
}

/// Members at different offsets are different members, whatever their structures. Going by the
/// offset alone keeps programs right that cast between structures with a common beginning.
uint8_t aliasPartOf(const Member& member) {
  const Type* element = member.type->innermostElement();
  // Programs lay other structures over a flexible array.
  bool isFlexible = member.type->size == 0;
  if (member.isBitField || isFlexible || aliasTypeOf(element) == kAnything) return 0;
  return 1 + member.offset / element->size % (kAliasParts - 1);
}

uint32_t alignmentAfter(uint32_t alignment, uint64_t offset) {
  return uint32_t{1} << std::countr_zero(alignment | offset);
}

/// One word of a bit-field's unit. Only a packed or 128-bit field has more than one.
struct Piece {
  Place place;
  MirType type;
  int inPiece;  ///< where the field's bits start in the piece
  int inField;  ///< where those bits start in the field's value
  int count;
};

template <class Visit>
void forEachPiece(const Place& unit, Visit visit) {
  const Member& field = *unit.bitField;
  for (int offset = 0, size = 0; offset < field.unitSize; offset += size) {
    size = std::min(std::bit_floor<unsigned>(field.unitSize - offset), kWordSize);
    int start = std::max<int>(offset * 8, field.bitOffset);
    int end = std::min((offset + size) * 8, field.bitOffset + field.bitWidth);
    Place place = unit;
    place.address = unit.address.at(offset);
    place.alignment = alignmentAfter(unit.alignment, offset);
    if (start >= end) continue;
    visit(Piece{place, integerOfSize(size), start - offset * 8, start - field.bitOffset,
                end - start});
  }
}

}  // namespace

Place FunctionLowering::partOf(const Place& whole, const Type* type, uint64_t offset) {
  bool isPunned = whole.isPunned || whole.type->is(TypeKind::Union) || whole.type->mayAlias;
  return {whole.address.at(static_cast<int64_t>(offset)), type, nullptr,
          alignmentAfter(whole.alignment, offset), isPunned};
}

Place FunctionLowering::halfOf(const Place& pair, unsigned index) {
  const Type* part = pair.type->isComplex() ? pair.type->base : types_.longType();
  Place half = partOf(pair, types_.qualified(part, pair.type->qualifiers), index * part->size);
  if (pair.type->isInt128()) half.isPunned = true;
  return half;
}

Place FunctionLowering::placeOf(const Expr* expr) {
  const Type* type = expr->type;
  switch (expr->kind) {
    case ExprKind::LocalName:
      return {addressOf(*expr->as<LocalExpr>().local), type, nullptr, type->alignment};
    case ExprKind::GlobalName: return placeOfGlobal(*globalOf(expr), type);
    case ExprKind::Dereference:
      return sanitized_ ? checkedPlaceOf(expr) : pointeeOf(operandOf(expr));
    case ExprKind::MemberAccess: {
      const Member* member = expr->as<MemberExpr>().member;
      Place place = partOf(placeOf(expr->as<MemberExpr>().record), type, member->offset);
      if (member->isBitField) place.bitField = member;
      place.aliasPart = aliasPartOf(*member);
      return place;
    }
    case ExprKind::RealPart: return partOf(placeOf(operandOf(expr)), type, 0);
    case ExprKind::ImaginaryPart: return partOf(placeOf(operandOf(expr)), type, type->size);
    case ExprKind::CompoundLiteral: {
      const auto& literal = expr->as<CompoundLiteralExpr>();
      Place place{addressOf(*literal.local), type, nullptr, type->alignment};
      initialize(place, literal.initializer);
      return place;
    }
    default: return {inMemory(evaluate(expr), type), type, nullptr, 1, true};
  }
}

Place FunctionLowering::placeOfGlobal(const Global& global, const Type* type) {
  Operand address = Operand::ofSymbol(unit_.symbolOf(global));
  if (global.isThreadLocal) {
    address = emit().compute(Opcode::ThreadAddress, MirType::None, MirType::I64, {address});
  }
  return {address.at(), type, nullptr, type->alignment};
}

/// Looks into the pointer's expression, so that constant offsets end up in the Address operand.
Place FunctionLowering::pointeeOf(const Expr* pointer, bool isAccessed) {
  const Type* type = pointer->type->base;
  if (pointer->is(ExprKind::AddressOf)) {
    // `&*p` and `&p[i]` access nothing.
    const Expr* object = operandOf(pointer);
    Place whole = object->is(ExprKind::Dereference) && object->type == type
                      ? pointeeOf(operandOf(object))
                      : placeOf(object);
    Place place = partOf(whole, type, 0);
    if (whole.type->isArray() && whole.type->base == type) place.aliasPart = whole.aliasPart;
    return place;
  }
  if (pointer->is(ExprKind::Convert) && operandOf(pointer)->type->isPointer()) {
    Place place = pointeeOf(operandOf(pointer));
    // `*(int *)&x` breaks the rules, but what it means is plain.
    bool isPunned = place.isPunned || operandOf(pointer)->is(ExprKind::AddressOf);
    return {place.address, type, nullptr, type->alignment, isPunned};
  }
  if (!pointer->is(ExprKind::PointerAdd))
    return {scalar(pointer).at(), type, nullptr, type->alignment};

  Place place = pointeeOf(leftOf(pointer));
  Operand offset = scalar(rightOf(pointer));
  if (sanitized_ & kCheckBounds) checkBounds(pointer, offset, isAccessed);
  Operand& address = place.address;
  if (offset.isImmediate()) {
    address = address.at(offset.number);
  } else {
    Operand sum = emit().binary(Opcode::PointerAdd, address.plain(), offset);
    address = sum.at(address.isValue() ? address.number : 0);
  }
  place.alignment = std::min(place.alignment, type->alignment);
  return place;
}

MemoryAccess FunctionLowering::accessTo(const Place& place) const {
  MemoryAccess access;
  access.alignmentLog2 = std::countr_zero(place.alignment | kLargestNotedAlignment);
  access.isVolatile = place.type->has(kVolatile);
  if (rereads_ != Rereads::Nothing && !place.type->has(kConst))
    access.isVolatile |=
        rereads_ == Rereads::Memory ? !place.address.isSlot() : place.address.isSymbol();
  if (hasStrictAliasing_ && !place.isPunned && !place.type->mayAlias) {
    access.aliasType =
        makeAliasType(place.bitField ? kBitField : aliasTypeOf(place.type), place.aliasPart);
  }
  return access;
}

Value FunctionLowering::load(const Place& place) {
  const Type* type = place.type;
  if (place.bitField) return loadBitField(place);
  if (type->has(kAtomic)) return fromWord(loadWord(place, Ordering::Sequential), type);
  if (fitsRegister(type))
    return {emit().load(registerTypeOf(type), place.address, accessTo(place))};
  if (type->isVoid()) return {};
  if (type->isVector() && registerOfVector(type) != MirType::None) return loadVector(place);
  if (type->isComplex() || type->isInt128()) {
    return {load(halfOf(place, 0)).first, load(halfOf(place, 1)).first};
  }
  if (!type->holdsVolatile() || type->size == 0) return {place.address};
  Place copy = temporary(type);
  MemoryAccess access;
  access.isVolatile = true;
  emit().copyMemory(copy.address, place.address, type->size, access);
  return {copy.address};
}

void FunctionLowering::store(const Place& place, Value value) {
  const Type* type = place.type;
  if (place.bitField) return storeBitField(place, value);
  if (type->has(kAtomic)) return storeWord(place, toWord(value, type), Ordering::Sequential);
  if (fitsRegister(type)) return emit().store(value.first, place.address, accessTo(place));
  if (type->isVector() && !value.first.isAddress()) return storeVector(place, value.first);
  if (type->isComplex() || type->isInt128()) {
    // The second part of a long double pair may be in the memory that the first one goes to.
    if (value.second.isAddress()) value.second = snapshot({value.second}, type->base).first;
    store(halfOf(place, 0), {value.first});
    store(halfOf(place, 1), {value.second});
  } else if (type->size != 0) {
    MemoryAccess access;
    access.isVolatile = type->holdsVolatile();
    emit().copyMemory(place.address, value.first, type->size, access);
  }
}

Value FunctionLowering::assign(const Place& place, Value value) {
  if (place.bitField) value = narrowToBitField(value, place.type, place.bitField->bitWidth);
  value = snapshot(value, place.type->plain);
  store(place, value);
  return value;
}

Value FunctionLowering::snapshot(Value value, const Type* type) {
  if (!value.first.isAddress()) return value;
  Place copy = temporary(type);
  store(copy, value);
  return load(copy);
}

Operand FunctionLowering::inMemory(Value value, const Type* type) {
  if (value.first.isAddress() && !value.second) return value.first;
  Place copy = temporary(type);
  store(copy, value);
  return copy.address;
}

/// Keeps the low `width` bits, and extends them as the type says.
Value FunctionLowering::narrowToBitField(Value value, const Type* type, unsigned width) {
  if (width == type->bits()) return value;
  if (!type->isSigned) {
    return compute(ExprKind::And, type, value, constant((UInt128{1} << width) - 1, type));
  }
  Value spare = constant(type->bits() - width, types_.intType());
  return compute(ExprKind::ShiftRight, type, compute(ExprKind::ShiftLeft, type, value, spare),
                 spare);
}

Value FunctionLowering::loadBitField(const Place& place) {
  // Arithmetic narrower than int gains nothing, and would need its operands extended.
  const Type* wide =
      types_.integer(std::max<uint64_t>(place.type->size, sizeof(int32_t)), place.type->isSigned);
  const Type* bits = types_.toUnsigned(wide);
  Value value = constant(0, bits);
  forEachPiece(place, [&](const Piece& piece) {
    Operand word = emit().load(piece.type, piece.place.address, accessTo(piece.place));
    word = fold(Opcode::LShr, emit().resizeInteger(std::max(piece.type, MirType::I32), word, false),
                piece.inPiece);
    Value part = convert({word}, types_.integer(sizeOf(word.type), false), bits);
    part = compute(ExprKind::ShiftLeft, bits, part, constant(piece.inField, types_.intType()));
    value = compute(ExprKind::Or, bits, value, part);
  });
  value = narrowToBitField(value, wide, place.bitField->bitWidth);
  return convert(value, wide, types_.integer(place.type->size, false));
}

void FunctionLowering::storeBitField(const Place& place, Value value) {
  const Type* bits = types_.integer(place.type->size, false);
  forEachPiece(place, [&](const Piece& piece) {
    Value rest =
        compute(ExprKind::ShiftRight, bits, value, constant(piece.inField, types_.intType()));
    Operand word = emit().resizeInteger(piece.type, rest.first, false);
    MemoryAccess access = accessTo(piece.place);
    if (piece.count != static_cast<int>(bitsOf(piece.type))) {
      auto mask = static_cast<int64_t>(((uint64_t{1} << piece.count) - 1) << piece.inPiece);
      word = fold(Opcode::And, fold(Opcode::Shl, word, piece.inPiece), mask);
      Operand others =
          fold(Opcode::And, emit().load(piece.type, piece.place.address, access), ~mask);
      word = fold(Opcode::Or, others, word);
    }
    emit().store(word, piece.place.address, access);
  });
}

}  // namespace minicc::c
