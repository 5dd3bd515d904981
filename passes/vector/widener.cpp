// Most instructions become the vector opcode that does the same to each lane. A branch becomes a
// mask, and a phi where its paths join a choice by that mask:
//
//     if (a[i] > 0) x = a[i] * 3;          m = v.cmp sgt a, 0
//     else          x = b;           =>    x = v.select m, (v.mul a, 3), b

#include "passes/vector/widener.h"

#include <algorithm>
#include <bit>

namespace minicc {

namespace {

using enum Opcode;
using enum Type;

Operand countOf(int64_t bits) { return Operand::ofInteger(I32, bits); }
Lanes retyped(Lanes x, Type type) { return {type, std::move(x.parts)}; }

/// For `(x ^ sign) - sign`, `x < 0 ? -x : x` and their kin, `x`.
Operand magnitudeOf(const Function& function, const Instruction& last) {
  if (last.opcode == Sub) {
    const Instruction* flip = function.definition(last.use(0));
    const Instruction* sign = function.definition(last.use(1));
    bool matches = flip && sign && flip->opcode == Xor && sign->opcode == AShr &&
                   sign->use(1).isImmediate(bitsOf(last.type) - 1) &&
                   flip->use(0) == sign->use(0) && flip->use(1) == last.use(1);
    return matches ? sign->use(0) : Operand();
  }
  if (last.opcode != Select || !isSignedOrder(last.condition)) return {};
  const Operand& x = last.use(0);
  bool isLess = last.condition == Condition::SLt || last.condition == Condition::SLe;
  int64_t neighbour = last.condition == Condition::SLt || last.condition == Condition::SGe ? 1 : -1;
  const Instruction* negation = function.definition(last.use(isLess ? 2 : 3));
  bool matches = (last.use(1).isImmediate(0) || last.use(1).isImmediate(neighbour)) &&
                 last.use(isLess ? 3 : 2) == x && negation && negation->opcode == Neg &&
                 negation->use(0) == x;
  return matches ? x : Operand();
}

}  // namespace

const Instruction* Widener::match(const Operand& x, Opcode opcode) const {
  const Instruction* definition = function_.definition(x);
  return !loop_.isInvariant(x) && definition->opcode == opcode ? definition : nullptr;
}

Lanes Widener::fail(const Instruction& instruction) {
  failure_ = &instruction;
  return lanes_.constant(widths_.typeOf(instruction), 0);
}

Lanes Widener::lanesOf(const Operand& x, Type type) {
  if (x.isImmediate()) return lanes_.constant(type, x.number);
  if (x.isUndef()) return lanes_.constant(type, 0);
  if (loop_.isInvariant(x))
    return lanes_.splat(lanes_.setup,
                        isFloat(type) ? x : lanes_.setup.resizeInteger(type, x, true));

  Known range = widths_.rangeOf(x);
  auto resized = [&](const Lanes& lanes, Type to) {
    // Packing clamps, so it needs whole lanes to be right, and not only their low bits.
    bool fits = lanes.type == x.type && range.fitsSigned(to) && widths_.isWhole(x);
    return isFloat(to) ? lanes : lanes_.resize(lanes, to, !range.isNonNegative(), fits);
  };
  if (!values_.contains(x.id)) {
    const Instruction& definition = *function_.definition(x);
    Location outer = std::exchange(lanes_.body.location, definition.location);
    Lanes lanes = compute(definition);
    bind(x, resized(lanes, widths_.typeOf(definition)));
    lanes_.body.location = outer;
  }
  return resized(values_[x.id], type);
}

Lanes Widener::compute(const Instruction& instruction) {
  Type type = widths_.typeOf(instruction);
  auto use = [&](uint32_t index) { return lanesOf(instruction.use(index), type); };
  switch (instruction.opcode) {
    case Phi: return merge(instruction);
    case Copy: return use(0);
    case Trunc: {
      Lanes clamped = saturate(instruction);
      return clamped.parts.empty() ? use(0) : clamped;
    }
    case SExt:
    case ZExt:
      return lanes_.resize(lanesOf(instruction.use(0), std::min(type, instruction.type)), type,
                           instruction.opcode == SExt);
    case Neg: return lanes_.apply(VectorSub, lanes_.constant(type, 0), use(0));
    case Not: return lanes_.invert(use(0));
    case Add: {
      Lanes a = addendOf(instruction, instruction.use(0));
      Lanes b = addendOf(instruction, instruction.use(1));
      if (a.parts.back().isImmediate()) std::swap(a, b);
      return lanes_.apply(VectorAdd, a, b);
    }
    case Mul:
      if (Lanes product = multiplyShorts(instruction); !product.parts.empty()) return product;
      [[fallthrough]];
    case Sub:
    case And:
    case Or:
    case Xor: {
      Lanes a = use(0);
      return lanes_.apply(vectorOpcodeFor(instruction.opcode), a, use(1));
    }
    case Shl:
    case LShr:
    case AShr:
    case RotateLeft: return shift(instruction);
    case UDiv:
    case SDiv: return divide(instruction, widths_.operatingTypeOf(instruction));
    case URem:
    case SRem: {
      Lanes quotient = divide(instruction, type);
      Lanes multiple = lanes_.apply(VectorMul, quotient, use(1));
      return lanes_.apply(VectorSub, use(0), multiple);
    }
    case ByteSwap: {
      Lanes x = use(0);
      LaneOrder bytes = laneSequence(sizeOf(x.parts[0].type), 0);
      for (int& byte : bytes) byte ^= int(sizeOf(type)) - 1;
      for (Operand& part : x.parts) part = lanes_.permute(I8, part, part, bytes);
      return x;
    }
    case Compare:
      return lanes_.apply(VectorAnd, lanes_.resizeMask(test(instruction), type),
                          lanes_.constant(type, 1));
    case Select: {
      Lanes mask = test(instruction);
      Lanes x = use(2);
      return lanes_.choose(mask, x, use(3));
    }
    default: return computeFloat(instruction);
  }
}

/// In the lanes that skip an instruction, it gets an operand on which it raises no exception.
Lanes Widener::inputOf(const Instruction& instruction, uint32_t index, Type type) {
  Lanes x = lanesOf(instruction.use(index), type);
  if (function_.is(FunctionFlag::QuietFloats) || !function_.mayRaise(instruction)) return x;
  Lanes mask = maskOf(instruction.block);
  if (mask.parts.empty()) return x;
  bool isDivisor = instruction.opcode == FDiv && index == 1;
  return lanes_.choose(mask, x,
                       lanes_.constant(type, isDivisor ? Operand::ofFloat(type, 1).number : 0));
}

Lanes Widener::computeFloat(const Instruction& instruction) {
  Type type = instruction.type;
  auto use = [&](uint32_t index) { return inputOf(instruction, index, type); };
  switch (instruction.opcode) {
    case FNeg: return lanes_.apply(VectorXor, use(0), lanes_.constant(type, signBitOf(type)));
    case FAbs: return lanes_.apply(VectorAnd, use(0), lanes_.constant(type, signBitOf(type) - 1));
    case FSqrt: return lanes_.apply(VectorSqrt, use(0));
    case Bitcast: return retyped(use(0), instruction.def().type);
    case FAdd:
    case FSub:
    case FMul:
    case FDiv: {
      Lanes a = use(0);
      return lanes_.apply(vectorOpcodeFor(instruction.opcode), a, use(1));
    }
    default: return convert(instruction);
  }
}

/// The processor converts only signed integers of 32 bits.
Lanes Widener::convert(const Instruction& instruction) {
  Opcode opcode = instruction.opcode;
  Type from = instruction.type;
  Type to = instruction.def().type;
  if (opcode == SignedToFloat || opcode == UnsignedToFloat) {
    Known range = widths_.rangeOf(instruction.use(0));
    if (from >= I32 &&
        (!range.fitsSigned(I32) || (opcode == UnsignedToFloat && !range.isNonNegative()))) {
      return fail(instruction);
    }
    from = std::min(from, I32);
  } else if ((opcode == FloatToSigned && to <= I32) || (opcode == FloatToUnsigned && to < I32)) {
    to = I32;
  } else if (opcode != FloatResize) {
    return fail(instruction);
  }
  Lanes x = inputOf(instruction, 0, from);
  if (isInteger(from)) x = lanes_.resize(x, I32, opcode == SignedToFloat);
  if (to == F64) return lanes_.widen(VectorToDouble, x);
  return from == F64 ? lanes_.fromDoubles(x, to) : retyped(lanes_.apply(VectorConvert, x), to);
}

/// Whether `x` can be had in `narrow` lanes without being made in wider ones first.
bool Widener::isNarrow(const Operand& x, Type narrow) const {
  Known range = widths_.rangeOf(x);
  return (narrow == I8 ? range.fitsUnsigned(I8) : range.fitsSigned(I16)) &&
         (loop_.isInvariant(x) || widths_.typeOf(*function_.definition(x)) <= narrow);
}

/// The two halves of such products are much cheaper than a product of whole lanes.
Lanes Widener::multiplyShorts(const Instruction& product) {
  if (widths_.typeOf(product) != I32 || !lanes_.fillsItsParts(I16) ||
      lanes_.partType(I16) != lanes_.partType(I32) || !isNarrow(product.use(0), I16) ||
      !isNarrow(product.use(1), I16)) {
    return {};
  }
  Lanes a = lanesOf(product.use(0), I16);
  Lanes b = lanesOf(product.use(1), I16);
  Lanes low = lanes_.apply(VectorMul, a, b);
  return retyped(lanes_.interleave({low, lanes_.apply(VectorSMulHigh, a, b)}), I32);
}

Lanes Widener::shift(const Instruction& instruction) {
  Opcode opcode = instruction.opcode;
  const Operand& count = instruction.use(1);
  bool isUniform = loop_.isInvariant(count);
  Type type = opcode == LShr || opcode == AShr ? widths_.operatingTypeOf(instruction)
              : opcode == Shl && isUniform     ? widths_.typeOf(instruction)
                                               : instruction.type;
  Lanes x = lanesOf(instruction.use(0), type);
  if (opcode == RotateLeft) {
    if (!count.isImmediate()) return fail(instruction);
    int64_t up = int64_t(count.unsignedNumber() % bitsOf(type));
    Lanes high = lanes_.shift(VectorShl, x, countOf(up));
    return lanes_.apply(VectorOr, high, lanes_.shift(VectorLShr, x, countOf(bitsOf(type) - up)));
  }
  if (opcode == AShr && widths_.rangeOf(instruction.use(0)).isNonNegative()) opcode = LShr;
  opcode = vectorOpcodeFor(opcode);
  if (isUniform) return lanes_.shift(opcode, x, lanes_.setup.resizeInteger(I32, count, false));
  return lanes_.apply(opcode, x, lanes_.resize(lanesOf(count), type, false));
}

/// A number that may be negative is divided without its sign.
Lanes Widener::divide(const Instruction& instruction, Type type) {
  Known range = widths_.rangeOf(instruction.use(0));
  int64_t divisor = instruction.use(1).number;
  if (!instruction.use(1).isImmediate() || divisor < 2 ||
      uint64_t(divisor) > zeroExtend(-1, type) || (type != I16 && type != I32))
    return fail(instruction);
  Lanes x = lanesOf(instruction.use(0), type);
  if (range.isNonNegative()) return divideUnsigned(x, range.max, divisor);
  if (instruction.opcode == UDiv || instruction.opcode == URem)
    return divideUnsigned(x, zeroExtend(-1, type), divisor);
  Lanes sign = lanes_.shift(VectorAShr, x, countOf(bitsOf(type) - 1));
  if (std::has_single_bit(uint64_t(divisor))) {
    int bits = std::countr_zero(uint64_t(divisor));
    Lanes bias = lanes_.shift(VectorLShr, sign, countOf(bitsOf(type) - bits));
    return lanes_.shift(VectorAShr, lanes_.apply(VectorAdd, x, bias), countOf(bits));
  }
  auto negateIfSigned = [&](const Lanes& y) {
    return lanes_.apply(VectorSub, lanes_.apply(VectorXor, y, sign), sign);
  };
  return negateIfSigned(divideUnsigned(negateIfSigned(x), uint64_t(largestOf(type)) + 1, divisor));
}

/// By the shortest reciprocal that is exact up to `largest`. If that has a bit too many for a lane,
/// the product with that bit is added apart (Granlund and Montgomery, 1994).
Lanes Widener::divideUnsigned(const Lanes& x, uint64_t largest, uint64_t divisor) {
  int width = int(bitsOf(x.type));
  for (int shift = 0;; ++shift) {
    __uint128_t one = __uint128_t{1} << (width + shift);
    __uint128_t reciprocal = (one - 1) / divisor + 1;
    if ((reciprocal * divisor - one) * largest >= one) continue;
    Lanes high = lanes_.apply(VectorUMulHigh, x, lanes_.constant(x.type, uint64_t(reciprocal)));
    if (reciprocal >> width == 0) return lanes_.shift(VectorLShr, high, countOf(shift));
    Lanes half = lanes_.shift(VectorLShr, lanes_.apply(VectorSub, x, high), countOf(1));
    return lanes_.shift(VectorLShr, lanes_.apply(VectorAdd, half, high), countOf(shift - 1));
  }
}

Lanes Widener::test(const Instruction& instruction) {
  auto [type, condition] = widths_.comparisonIn(instruction);
  Lanes a = inputOf(instruction, 0, type);
  return lanes_.compare(condition, a, inputOf(instruction, 1, type));
}

/// `edge` is one of a block's predecessors.
Lanes Widener::maskOfEdge(Edge edge) {
  const Instruction& terminator = function_.block(edge.block).terminator();
  Lanes arrives = maskOf(edge.block);
  if (terminator.opcode == Jump) return arrives;
  Lanes taken = edge.index == 0 ? test(terminator) : lanes_.invert(test(terminator));
  if (arrives.parts.empty()) return taken;
  return lanes_.apply(VectorAnd, taken, lanes_.resizeMask(arrives, taken.type));
}

Lanes Widener::maskOf(BlockId block) {
  if (plan_.takesOnePath || alwaysRuns(loop_, block)) return {};
  if (masks_.contains(block)) return masks_[block];
  Lanes mask;
  for (Edge edge : function_.block(block).predecessors) {
    Lanes more = maskOfEdge(edge);
    mask = mask.parts.empty() ? more
                              : lanes_.apply(VectorOr, mask, lanes_.resizeMask(more, mask.type));
  }
  return masks_[block] = mask;
}

Lanes Widener::merge(const Instruction& phi) {
  const auto& edges = function_.blockOf(phi).predecessors;
  Type type = widths_.typeOf(phi);
  // The edge that takes the most tests to reach needs no mask: it is what is left.
  auto positionOf = [&](Edge edge) { return std::ranges::find(loop_.blocks(), edge.block); };
  uint32_t last = std::ranges::max_element(edges, {}, positionOf) - edges.begin();
  Lanes result = lanesOf(phi.use(last), type);
  for (uint32_t i = 0; i < edges.size(); ++i) {
    if (phi.use(i) == phi.use(last)) continue;
    Lanes mask = maskOfEdge(edges[i]);
    result = lanes_.choose(mask, lanesOf(phi.use(i), type), result);
  }
  return result;
}

/// Packing does all of `(short)(x > 32767 ? 32767 : x < -32768 ? -32768 : x)`.
Lanes Widener::saturate(const Instruction& truncation) {
  Type type = truncation.def().type;
  Operand x = truncation.use(0);
  Operand tested;
  bool hasBound[2] = {};
  for (int round = 0; round < 2; ++round) {
    const Instruction* select = match(x, Select);
    if (!select || !isSignedOrder(select->condition) || !select->use(1).isImmediate()) return {};
    bool isFirst = select->use(2).isImmediate();
    Condition clamps = isFirst ? select->condition : negated(select->condition);
    bool isUpper = clamps == Condition::SGt || clamps == Condition::SGe;
    bool isStrict = clamps == Condition::SGt || clamps == Condition::SLt;
    int64_t bound = isUpper ? largestOf(type) : smallestOf(type);
    const Operand& limit = select->use(1);
    if (!select->use(isFirst ? 2 : 3).isImmediate(bound) ||
        !(limit.isImmediate(bound) || limit.isImmediate(bound + (isUpper == isStrict ? -1 : 1)))) {
      return {};
    }
    hasBound[isUpper] = true;
    x = select->use(isFirst ? 3 : 2);
    // The outer test may be of the number itself, or of the inner result.
    if (select->use(0) == x) continue;
    if (round == 1) return {};
    tested = select->use(0);
  }
  if (!hasBound[0] || !hasBound[1] || (tested && tested != x) || x.type > I32 ||
      !widths_.isWhole(x))
    return {};
  Lanes lanes = lanesOf(x);
  while (lanes.type > type) lanes = lanes_.pack(lanes);
  return lanes;
}

/// What is added to a total may go into any of its lanes.
Lanes Widener::addendOf(const Instruction& sum, const Operand& x) {
  auto isAddedTo = [&](const Reduction& total) {
    return total.last == &sum && !total.isConditional && !loop_.isInvariant(x) &&
           std::ranges::count(sum.uses(), total.phi->result()) == 1 && x != total.phi->result();
  };
  bool isFree = sum.type == I32 && std::ranges::any_of(plan_.reductions, isAddedTo);
  Lanes sums = isFree ? sumsOfNeighbours(x) : Lanes();
  if (sums.parts.empty()) return lanesOf(x, widths_.typeOf(sum));
  sums.parts.resize(lanes_.partCount(I32), Operand::ofInteger(lanes_.partType(I32), 0));
  return retyped(sums, I32);
}

/// Sums that fill only the first `bytes` of a register of the total.
Lanes Widener::padWithZeros(Lanes sums, unsigned bytes) {
  LaneOrder order = laneSequence(laneCount(lanes_.partType(I32), I64), 0);
  size_t filled = bytes / sizeOf(I64);
  if (filled >= order.size()) return sums;
  int firstOfZeros = int(laneCount(V128, I64));
  std::fill(order.begin() + filled, order.end(), firstOfZeros);
  sums.parts[0] = lanes_.permute(I64, sums.parts[0], Operand::ofInteger(V128, 0), order);
  return sums;
}

/// One instruction sums eight distances of bytes, and another two products of shorts.
Lanes Widener::sumsOfNeighbours(const Operand& x) {
  auto sums = [&](Opcode opcode, Type narrow, const Operand& a, const Operand& b) {
    unsigned bytes = lanes_.count() * sizeOf(narrow);
    if (bytes < sizeOf(I64) || !isNarrow(a, narrow) || !isNarrow(b, narrow)) return Lanes();
    Lanes first = lanesOf(a, narrow);
    return padWithZeros(lanes_.apply(opcode, first, lanesOf(b, narrow)), bytes);
  };
  Operand signedDistance = magnitudeOf(function_, *function_.definition(x));
  Lanes result;
  if (const Instruction* distance = signedDistance ? match(signedDistance, Sub) : nullptr)
    result = sums(VectorSad, I8, distance->use(0), distance->use(1));
  if (const Instruction* product = match(x, Mul))
    result = sums(VectorDot, I16, product->use(0), product->use(1));
  if (result.parts.empty()) result = sums(VectorSad, I8, x, countOf(0));
  return result.parts.empty() ? sums(VectorDot, I16, x, countOf(1)) : result;
}

}  // namespace minicc
