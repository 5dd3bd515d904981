// The arithmetic of vectors, and the moving of single lanes. permutations.cpp has the rest.

#include "target-x86/select/vector_lowering.h"

#include <algorithm>
#include <functional>

#include "mir/ir/module.h"

namespace minicc::x86 {

namespace {

using G = Opcode;
using enum Type;
using enum Condition;

constexpr Opcode kNoRow = G::FirstTarget;
constexpr uint64_t kLowBytes = 0x00ff, kHighBytes = 0xff00;
/// For `pshufd`: each lane of 64 bits gets its upper half twice, or its halves exchanged.
constexpr int64_t kUpperHalves = 0b11'11'01'01, kHalvesExchanged = 0b10'11'00'01;

Type widthOf(const Instruction& instruction) {
  return std::max({instruction.def().type, instruction.use(0).type, V128});
}

class Lowering : RowBuilder {
 public:
  Lowering(Builder& builder, const Instruction& instruction)
      : RowBuilder(builder, widthOf(instruction)),
        instruction_(instruction),
        lanes_(instruction.type),
        a_(instruction.use(0)),
        b_(instruction.use(instruction.useCount() > 1)) {}

  Operand run() {
    switch (instruction_.opcode) {
      case G::VectorBuild: return build();
      case G::VectorExtract: return extract(b_.number);
      case G::VectorInsert: return insert(instruction_.use(2).number);
      case G::VectorFrom: return from();
      case G::VectorFirst:
        if (isFloat(lanes_)) return resized(lanes_, a_);
        return native(lanes_ == I32 ? "movd.out"_op : "movq.out"_op, {a_});
      case G::VectorPack: return native(lanes_ == I16 ? "packsswb"_op : "packssdw"_op, {a_, b_});
      case G::VectorSExt:
      case G::VectorZExt: return extend(instruction_.opcode == G::VectorSExt);
      case G::VectorAnd:
      case G::VectorOr:
      case G::VectorXor: return bitwise();
      case G::VectorSelect: return select(instruction_.use(2));
      case G::VectorConvert:
      case G::VectorToDouble:
      case G::VectorFromDouble:
      case G::VectorSqrt: return native(findRow(instruction_.opcode, lanes_), {a_});
      default: return isInteger(lanes_) && lacksIntegers() ? inHalves() : arithmetic();
    }
  }

 private:
  bool lacksIntegers() const { return width_ == V256 && !has(Feature::Avx2); }
  const Instruction* match(const Operand& x, Opcode opcode) const {
    const Instruction* definition = builder_.function().definition(x);
    return definition && definition->opcode == opcode ? definition : nullptr;
  }
  Operand apply(Opcode opcode, Operand a, Operand b) { return lanewise(opcode, lanes_, a, b); }
  Operand inverted(Operand x) { return apply(G::VectorXor, x, constant(I64, UINT64_MAX)); }
  Operand compared(Condition condition, Type lanes, Operand a, Operand b) {
    return compareLanes(builder_, condition, lanes, a, b);
  }

  /// `form`, if given, tells apart the rows of a shift.
  Opcode findRow(Opcode meaning, Type lanes, Condition condition = Eq,
                 std::string_view form = {}) const {
    for (size_t i = 0; i < kRowCount; ++i) {
      const InstructionRow& row = instruction_rows::kRows[i];
      if (row.meaning == meaning && row.lanes == lanes && row.condition == condition &&
          row.form.ends_with(form) && allows(opcodeOfRow(i))) {
        return opcodeOfRow(i);
      }
    }
    return kNoRow;
  }

  Operand inHalves() {
    Operand halves[2];
    for (unsigned half = 0; half < 2; ++half) {
      Operand a = halfOf(builder_, a_, half);
      halves[half] =
          apply(instruction_.opcode, a, isVector(b_.type) ? halfOf(builder_, b_, half) : b_);
      builder_.last().condition = instruction_.condition;
    }
    return joinHalves(builder_, halves[0], halves[1]);
  }

  Operand laneByLane() {
    std::vector<Operand> scalars;
    for (unsigned k = 0; k < laneCount(width_, lanes_); ++k) {
      Operand a = extractLane(builder_, lanes_, a_, k);
      scalars.push_back(builder_.binary(genericInfo(instruction_.opcode).lanes.onIntegers, a,
                                        extractLane(builder_, lanes_, b_, k)));
    }
    return buildVector(builder_, scalars);
  }

  Operand arithmetic() {
    Opcode opcode = instruction_.opcode;
    if (opcode == G::VectorCompare) return compare(instruction_.condition);
    if (opcode == G::VectorShl || opcode == G::VectorLShr || opcode == G::VectorAShr)
      return isVector(b_.type) ? shiftEach(opcode) : shiftAll(opcode);
    if (Opcode row = findRow(opcode, lanes_); row != kNoRow) return native(row, {a_, b_});
    if (opcode != G::VectorMul) return multiplyHigh(opcode == G::VectorSMulHigh);
    return lanes_ == I8    ? multiplyBytes()
           : lanes_ == I32 ? multiplyWords(false, "pmuludq"_op)
                           : multiplyQuads();
  }

  Operand bitwise() {
    bool asFloats = isFloat(lanes_) || lacksIntegers();
    for (auto [x, y] : {std::pair(a_, b_), std::pair(b_, a_)}) {
      const Instruction* inversion =
          instruction_.opcode == G::VectorAnd ? match(x, G::VectorXor) : nullptr;
      if (inversion && inversion->use(1).isImmediate(-1))
        return native(asFloats ? "andnps"_op : "pandn"_op, {inversion->use(0), y});
      if (Operand rotated = instruction_.opcode == G::VectorOr ? rotateBytes(x, y) : Operand())
        return rotated;
    }
    return native(findRow(instruction_.opcode, asFloats ? F32 : I64), {a_, b_});
  }

  /// (x << 8) | (x >> 24)
  Operand rotateBytes(Operand x, Operand y) {
    const Instruction* up = match(x, G::VectorShl);
    const Instruction* down = match(y, G::VectorLShr);
    if (!up || !down || up->type != down->type || up->use(0) != down->use(0) ||
        !allows("pshufb"_op))
      return {};
    int size = int(sizeOf(up->type));
    for (int bytes = 1; bytes < size; ++bytes) {
      if (up->use(1) != number(int64_t{8} * bytes) ||
          down->use(1) != number(int64_t{8} * (size - bytes)))
        continue;
      LaneOrder order = laneSequence(sizeOf(width_), 0);
      for (int& byte : order) byte = (byte & -size) + (byte + size - bytes) % size;
      return permute(builder_, I8, up->use(0), up->use(0), order);
    }
    return {};
  }

  Operand multiplyBytes() {
    Operand even = masked(lanewise(G::VectorMul, I16, a_, b_), I16, kLowBytes);
    Operand oddOfA = shifted(G::VectorLShr, I16, a_, 8);
    return apply(G::VectorOr, even,
                 lanewise(G::VectorMul, I16, oddOfA, masked(b_, I16, kHighBytes)));
  }

  /// Multiplies the even lanes, then the odd ones, and gathers one half of each product.
  Operand multiplyWords(bool wantsHigh, Opcode row) {
    auto oddOf = [&](Operand x) {
      return uniformLane(x, I32) ? x : native("pshufd"_op, {x, number(kUpperHalves)});
    };
    Operand oddOfA = oddOf(a_);
    Operand odd = native(row, {oddOfA, oddOf(b_)});
    LaneOrder order = laneSequence(laneCount(width_, I32), 0);
    for (int& lane : order) lane = (lane & ~1) + wantsHigh + lane % 2 * int(order.size());
    return permute(builder_, I32, native(row, {a_, b_}), odd, order);
  }

  Operand multiplyHigh(bool isSigned) {
    if (!isSigned || allows("pmuldq"_op))
      return multiplyWords(true, isSigned ? "pmuldq"_op : "pmuludq"_op);
    Operand high = multiplyWords(true, "pmuludq"_op);
    for (auto [x, y] : {std::pair(a_, b_), std::pair(b_, a_)})
      high = apply(G::VectorSub, high, apply(G::VectorAnd, shifted(G::VectorAShr, I32, x, 31), y));
    return high;
  }

  /// Whether each lane of 64 bits is an extension of its lower half.
  bool fitsHalf(const Operand& x, bool isSigned) const {
    if (x.isImmediate())
      return x.number == (isSigned ? int32_t(x.number) : int64_t{uint32_t(x.number)});
    if (const Instruction* extension = match(x, isSigned ? G::VectorSExt : G::VectorZExt))
      return extension->type == I32;
    const Instruction* shift = match(x, isSigned ? G::VectorAShr : G::VectorLShr);
    if (shift && shift->type == I64 && shift->use(1).type == I32 && shift->use(1).isImmediate())
      return shift->use(1).number >= 32;
    const Instruction* mask = match(x, G::VectorAnd);
    return !isSigned && mask && mask->use(1).isImmediate() && fitsHalf(mask->use(1), false);
  }

  Operand multiplyQuads() {
    if (fitsHalf(a_, true) && fitsHalf(b_, true) && allows("pmuldq"_op))
      return native("pmuldq"_op, {a_, b_});
    Operand crossed;
    for (auto [x, y] : {std::pair(a_, b_), std::pair(b_, a_)}) {
      if (fitsHalf(x, false)) continue;
      Operand upper = x.isImmediate() ? constant(I64, x.unsignedNumber() >> 32)
                                      : shifted(G::VectorLShr, I64, x, 32);
      Operand term = native("pmuludq"_op, {upper, y});
      crossed = crossed ? apply(G::VectorAdd, crossed, term) : term;
    }
    Operand low = native("pmuludq"_op, {a_, b_});
    return crossed ? apply(G::VectorAdd, low, shifted(G::VectorShl, I64, crossed, 32)) : low;
  }

  /// A negative lane is inverted before and after a logical shift.
  Operand shiftQuadsWithSign() {
    Operand sign = native("pshufd"_op, {shifted(G::VectorAShr, I32, a_, 31), number(kUpperHalves)});
    if (b_.type == I32 && b_.isImmediate() && b_.unsignedNumber() >= 63) return sign;
    return apply(G::VectorXor, apply(G::VectorLShr, apply(G::VectorXor, a_, sign), b_), sign);
  }

  Operand shiftAll(Opcode opcode) {
    if (lanes_ == I8) return shiftBytes(opcode);
    if (lanes_ == I64 && opcode == G::VectorAShr) return shiftQuadsWithSign();
    if (b_.isImmediate()) {
      return native(findRow(opcode, lanes_, Eq, "Ii"),
                    {a_, number(int64_t(std::min<uint64_t>(b_.unsignedNumber(), UINT8_MAX)))});
    }
    return native(findRow(opcode, lanes_, Eq, "Mx"),
                  {a_, builder_.compute(G::VectorFrom, I32, V128, {b_})});
  }

  /// Shifts pairs of bytes, and removes what crosses from one into the other.
  Operand shiftBytes(Opcode opcode) {
    auto words = [&](Operand x) { return lanewise(opcode, I16, x, b_); };
    if (b_.isImmediate() && b_.unsignedNumber() < 8 && opcode != G::VectorAShr)
      return masked(words(a_), I8,
                    opcode == G::VectorShl ? kLowBytes << b_.number : kLowBytes >> b_.number);
    Operand even = opcode == G::VectorShl ? masked(words(a_), I16, kLowBytes)
                   : opcode == G::VectorLShr
                       ? words(masked(a_, I16, kLowBytes))
                       : shifted(G::VectorLShr, I16, words(shifted(G::VectorShl, I16, a_, 8)), 8);
    Operand odd = opcode == G::VectorShl ? words(masked(a_, I16, kHighBytes))
                                         : masked(words(a_), I16, kHighBytes);
    return apply(G::VectorOr, even, odd);
  }

  Operand shiftEach(Opcode opcode) {
    if (Operand count = uniformLane(b_, lanes_))
      return shifted(opcode, lanes_, a_, int64_t(count.unsignedNumber()));
    if (Opcode row = findRow(opcode, lanes_, Eq, "Mv"); row != kNoRow) return native(row, {a_, b_});
    if (lanes_ == I64 && opcode == G::VectorAShr) return shiftQuadsWithSign();
    std::optional<VectorBits> counts = constantBits(builder_.function(), b_);
    if (!counts || opcode != G::VectorShl || lanes_ == I64) return laneByLane();
    std::vector<Operand> factors;
    factors.reserve(laneCount(width_, lanes_));
    for (unsigned k = 0; k < laneCount(width_, lanes_); ++k)
      factors.push_back(Operand::ofBits(
          lanes_, uint64_t{1} << laneOf(*counts, lanes_, k).unsignedNumber() % bitsOf(lanes_)));
    return apply(G::VectorMul, a_, buildVector(builder_, factors));
  }

  Opcode rowOfExtreme(bool isMaximum, bool isSigned) const {
    static constexpr Opcode kExtremes[2][2][3] = {
        {{"pminub"_op, "pminuw"_op, "pminud"_op}, {"pminsb"_op, "pminsw"_op, "pminsd"_op}},
        {{"pmaxub"_op, "pmaxuw"_op, "pmaxud"_op}, {"pmaxsb"_op, "pmaxsw"_op, "pmaxsd"_op}}};
    Opcode row = lanes_ == I64 ? kNoRow : kExtremes[isMaximum][isSigned][log2Of(lanes_)];
    return row != kNoRow && allows(row) ? row : kNoRow;
  }

  Operand compare(Condition condition) {
    if (Opcode row = findRow(G::VectorCompare, lanes_, condition); row != kNoRow)
      return native(row, {a_, b_});
    if (isFloat(lanes_) || condition == SLt || condition == ULt)
      return compared(mirrored(condition), lanes_, b_, a_);
    if (condition == ULe || condition == UGe) {
      if (Opcode row = rowOfExtreme(condition == UGe, false); row != kNoRow)
        return compared(Eq, lanes_, native(row, {a_, b_}), a_);
    }
    if (condition == UGt) {
      auto flipped = [&](Operand x) {
        Operand sign = constant(lanes_, signBitOf(lanes_));
        return x.isImmediate() ? Operand::ofBits(width_, x.number ^ sign.number)
                               : apply(G::VectorXor, x, sign);
      };
      Operand a = flipped(a_);
      return compared(SGt, lanes_, a, flipped(b_));
    }
    if (condition != Eq && condition != SGt)
      return inverted(compared(negated(condition), lanes_, a_, b_));
    // Lanes of 64 bits, by their halves. Where the upper ones are equal, a difference decides.
    Operand equal = compared(Eq, I32, a_, b_);
    if (condition == Eq)
      return apply(G::VectorAnd, equal, native("pshufd"_op, {equal, number(kHalvesExchanged)}));
    Operand borrows = apply(G::VectorAnd, equal, apply(G::VectorSub, b_, a_));
    return native("pshufd"_op,
                  {apply(G::VectorOr, borrows, compared(SGt, I32, a_, b_)), number(kUpperHalves)});
  }

  /// `test` is the mask of a choice between `x` and `y`. Is that a minimum, maximum or magnitude?
  Operand selectExtreme(const Instruction& test, Operand x, Operand y) {
    Condition condition = test.condition;
    Operand a = test.use(0);
    Operand b = test.use(1);
    if (unsigned(condition) % 2 != 0) {  // each stands after its negation
      condition = negated(condition);
      std::swap(x, y);
    }
    if (isInteger(lanes_) && lanes_ != I64 && b.isImmediate(0) && allows("pabsb"_op) &&
        isSignedOrder(condition)) {
      const Instruction* negation = match(condition == SLt ? x : y, G::VectorSub);
      constexpr Opcode kMagnitudes[] = {"pabsb"_op, "pabsw"_op, "pabsd"_op};
      if (negation && negation->type == lanes_ && negation->use(0).isImmediate(0) &&
          negation->use(1) == a && (condition == SLt ? y : x) == a) {
        return native(kMagnitudes[log2Of(lanes_)], {a});
      }
    }
    if (x == b && y == a) {
      condition = mirrored(condition);
    } else if (x != a || y != b) {
      return {};
    }
    if (condition == FLt) return native(lanes_ == F32 ? "minps"_op : "minpd"_op, {x, y});
    if (condition == FGt) return native(lanes_ == F32 ? "maxps"_op : "maxpd"_op, {x, y});
    if (isFloat(lanes_) || condition == Eq) return {};
    Opcode row = rowOfExtreme(condition == SGt || condition == UGt, isSignedOrder(condition));
    return row == kNoRow ? Operand() : native(row, {x, y});
  }

  Operand select(Operand y) {
    Operand mask = a_;
    Operand x = b_;
    const Instruction* test = match(mask, G::VectorCompare);
    if (Operand extreme = test && test->type == lanes_ ? selectExtreme(*test, x, y) : Operand())
      return extreme;
    if (test && (test->condition == Ne || test->condition == SGe || test->condition == SLe)) {
      mask = compared(negated(test->condition), test->type, test->use(0), test->use(1));
      std::swap(x, y);
    }
    if (y.isImmediate(0)) return apply(G::VectorAnd, mask, x);
    if (has(Feature::Avx) && !x.isImmediate(0)) {
      Opcode row = sizeOf(lanes_) == 8   ? "blendvpd"_op
                   : sizeOf(lanes_) == 4 ? "blendvps"_op
                                         : "pblendvb"_op;
      if (allows(row)) return native(row, {y, x, mask});
    }
    Operand chosen = x.isImmediate(0) ? Operand() : apply(G::VectorAnd, x, mask);
    Operand rest = native(isFloat(lanes_) || lacksIntegers() ? "andnps"_op : "pandn"_op, {mask, y});
    return chosen ? apply(G::VectorOr, chosen, rest) : rest;
  }

  Operand extend(bool isSigned) {
    // By the size of the narrow lanes, and then by how often that is doubled.
    static constexpr Opcode kExtensions[2][3][3] = {{{"pmovzxbw"_op, "pmovzxbd"_op, "pmovzxbq"_op},
                                                     {"pmovzxwd"_op, "pmovzxwq"_op},
                                                     {"pmovzxdq"_op}},
                                                    {{"pmovsxbw"_op, "pmovsxbd"_op, "pmovsxbq"_op},
                                                     {"pmovsxwd"_op, "pmovsxwq"_op},
                                                     {"pmovsxdq"_op}}};
    if (lacksIntegers()) {
      auto half = [&](Operand x) {
        return builder_.compute(instruction_.opcode, lanes_, V128, {x});
      };
      Operand low = half(a_);
      return joinHalves(builder_, low, half(permute(builder_, I64, a_, a_, {{1, kAnyLane}})));
    }
    if (has(Feature::Sse41)) {
      const Instruction* first = &instruction_;
      while (const Instruction* inner = match(first->use(0), instruction_.opcode)) {
        if (2 * sizeOf(inner->type) != sizeOf(first->type)) break;
        first = inner;
      }
      return native(
          kExtensions[isSigned][log2Of(first->type)][log2Of(lanes_) - log2Of(first->type)],
          {first->use(0)});
    }
    if (!isSigned) return apply(G::VectorInterleave, a_, constant(I64, 0));
    if (lanes_ == I32)
      return apply(G::VectorInterleave, a_, compared(SGt, I32, constant(I64, 0), a_));
    return shifted(G::VectorAShr, lanes_ == I8 ? I16 : I32, apply(G::VectorInterleave, a_, a_),
                   bitsOf(lanes_));
  }

  Operand from() {
    if (isInteger(lanes_)) return native(lanes_ == I32 ? "movd"_op : "movq"_op, {a_});
    return lanes_ == F64 ? native("movq.low"_op, {a_})
                         : native("movss"_op, {constant(I64, 0), resized(V128, a_)});
  }

  /// A V128 with `scalar` in its first lane, and anything in the others.
  Operand inFirstLane(Operand scalar) {
    if (scalar.isUndef()) return Operand::undef(V128);
    if (scalar.isImmediate()) return splatConstant(V128, scalar.type, scalar.number);
    if (isFloat(scalar.type)) return resized(V128, scalar);
    Type word = std::max(scalar.type, I32);
    return builder_.compute(G::VectorFrom, word, V128,
                            {builder_.resizeInteger(word, scalar, false)});
  }

  Operand broadcast() {
    if (has(Feature::Avx2)) {
      constexpr Opcode kBroadcasts[] = {"vpbroadcastb"_op, "vpbroadcastw"_op, "vpbroadcastd"_op,
                                        "vpbroadcastq"_op};
      Opcode row = lanes_ == F32                     ? "vbroadcastss"_op
                   : lanes_ == F64 && width_ == V256 ? "vbroadcastsd"_op
                                                     : kBroadcasts[log2Of(lanes_)];
      return native(row, {isFloat(lanes_) ? a_ : inFirstLane(a_)});
    }
    if (width_ == V256) {
      Operand half = splat(builder_, V128, a_);
      return joinHalves(builder_, half, half);
    }
    Operand first = inFirstLane(a_);
    Type lanes = lanes_ == I8 && !has(Feature::Ssse3) ? I16 : lanes_;
    if (lanes != lanes_) first = apply(G::VectorInterleave, first, first);
    return permute(builder_, lanes, first, first, LaneOrder(laneCount(V128, lanes)));
  }

  Operand build() {
    std::span<const Operand> scalars = instruction_.uses();
    size_t count = scalars.size();
    if (size_t(std::ranges::count(scalars, a_)) == count) return broadcast();
    if (width_ == V256) {
      Operand low = buildVector(builder_, scalars.first(count / 2));
      return joinHalves(builder_, low, buildVector(builder_, scalars.last(count / 2)));
    }
    auto isKnown = [](const Operand& x) { return x.isImmediate() || x.isUndef(); };
    auto isZero = [](const Operand& x) { return x.isImmediate(0) || x.isUndef(); };
    if (std::ranges::all_of(scalars.subspan(1), isZero))
      return isFloat(lanes_) ? builder_.compute(G::VectorFrom, lanes_, V128, {a_})
                             : inFirstLane(a_);
    if (lanes_ == I8 && !has(Feature::Sse41)) return buildFromPairs(scalars);
    if (lanes_ == I16 || (has(Feature::Sse41) && sizeOf(lanes_) < 8)) {
      bool hasConstants =
          std::ranges::any_of(scalars, [](const Operand& x) { return x.isImmediate(); });
      std::vector<Operand> known(scalars.begin(), scalars.end());
      std::ranges::replace_if(known, std::not_fn(isKnown), Operand::undef(lanes_));
      Operand vector = hasConstants ? buildVector(builder_, known) : inFirstLane(a_);
      for (unsigned k = !hasConstants; k < count; ++k) {
        if (!isKnown(scalars[k])) vector = insertLane(builder_, vector, scalars[k], k);
      }
      return vector;
    }
    auto pair = [&](unsigned k) {
      Operand first = inFirstLane(scalars[k]);
      return native(count == 2 ? (isFloat(lanes_) ? "unpcklpd"_op : "punpcklqdq"_op)
                               : (isFloat(lanes_) ? "unpcklps"_op : "punpckldq"_op),
                    {first, inFirstLane(scalars[k + 1])});
    };
    Operand low = pair(0);
    return count == 2 ? low
                      : native(isFloat(lanes_) ? "unpcklpd"_op : "punpcklqdq"_op, {low, pair(2)});
  }

  Operand pairOfBytes(Operand low, Operand high) {
    auto word = [&](Operand x) {
      return x.isUndef() ? number(0) : builder_.resizeInteger(I32, x, false);
    };
    Operand upper = builder_.binary(G::Shl, word(high), 8);
    return builder_.resizeInteger(I16, builder_.binary(G::Or, upper, word(low)), false);
  }

  Operand buildFromPairs(std::span<const Operand> bytes) {
    std::vector<Operand> pairs;
    for (size_t k = 0; k < bytes.size(); k += 2)
      pairs.push_back(pairOfBytes(bytes[k], bytes[k + 1]));
    return buildVector(builder_, pairs);
  }

  Operand extract(int64_t lane) {
    unsigned count = laneCount(V128, lanes_);
    if (width_ == V256)
      return extractLane(builder_, lanes_, halfOf(builder_, a_, lane / count), lane % count);
    auto narrowed = [&](Operand x) { return builder_.resizeInteger(lanes_, x, false); };
    if (lane == 0) {
      Type word = std::max(lanes_, I32);
      return isFloat(lanes_) ? resized(lanes_, a_)
                             : narrowed(builder_.compute(G::VectorFirst, word, word, {a_}));
    }
    constexpr Opcode kExtractions[] = {"pextrb"_op, "pextrw"_op, "pextrd"_op, "pextrq"_op};
    if (Opcode row = kExtractions[log2Of(lanes_)]; isInteger(lanes_) && allows(row))
      return narrowed(native(row, {a_, number(lane)}));
    if (lanes_ == I8)
      return narrowed(
          builder_.binary(G::LShr, native("pextrw"_op, {a_, number(lane / 2)}), lane % 2 * 8));
    LaneOrder order(count, kAnyLane);
    order[0] = int(lane);
    return builder_.compute(G::VectorFirst, lanes_, lanes_,
                            {permute(builder_, lanes_, a_, a_, order)});
  }

  Operand insert(int64_t lane) {
    unsigned count = laneCount(V128, lanes_);
    if (width_ == V256) {
      Operand halves[] = {halfOf(builder_, a_, 0), halfOf(builder_, a_, 1)};
      halves[lane / count] = insertLane(builder_, halves[lane / count], b_, lane % count);
      return joinHalves(builder_, halves[0], halves[1]);
    }
    constexpr Opcode kInsertions[] = {"pinsrb"_op, "pinsrw"_op, "pinsrd"_op, "pinsrq"_op};
    if (Opcode row = kInsertions[log2Of(lanes_)]; isInteger(lanes_) && allows(row))
      return native(row,
                    {a_, builder_.resizeInteger(std::max(lanes_, I32), b_, false), number(lane)});
    if (lanes_ == F32 && has(Feature::Sse41))
      return native("insertps"_op, {a_, b_, number(lane << 4)});
    if (lanes_ == I8) {
      Operand other = extractLane(builder_, I8, a_, lane ^ 1);
      return insertLane(builder_, a_, lane % 2 ? pairOfBytes(other, b_) : pairOfBytes(b_, other),
                        lane / 2);
    }
    LaneOrder order = laneSequence(count, 0);
    order[lane] = int(count);
    return permute(builder_, lanes_, a_, inFirstLane(b_), order);
  }

  const Instruction& instruction_;
  Type lanes_;
  Operand a_;
  Operand b_;
};

}  // namespace

Operand lowerVector(Builder& builder, const Instruction& instruction) {
  if (!isPermutation(instruction)) return Lowering(builder, instruction).run();
  const Operand& b = instruction.use(instruction.opcode != G::VectorShuffle);
  return lowerPermutation(builder, instruction.type, instruction.use(0), b, orderOf(instruction));
}

// Lowers a copy in a function of its own, and counts. Constants are taken to wait in registers.
unsigned vectorCost(const Function& function, const Instruction& instruction) {
  Function scratch(function.module(), function.symbol, *function.signature);
  scratch.setFeatures(function.features());
  BlockId block = scratch.newBlock();
  Instruction& copy =
      scratch.create(instruction.opcode, instruction.type, 1, instruction.useCount());
  copy.condition = instruction.condition;
  std::span<const Operand> operands = instruction.operands();
  for (size_t i = 0; i < operands.size(); ++i) {
    size_t first = std::ranges::find(operands, operands[i]) - operands.begin();
    copy.operands()[i] = !operands[i].isValue() ? operands[i]
                         : first < i            ? copy.operands()[first]
                                                : scratch.newValue(operands[i].type);
  }
  scratch.append(copy, block);
  unsigned cost = 0;
  while (Instruction* last = scratch.block(block).last) {
    bool isConstant = last->opcode == G::VectorBuild && constantBits(scratch, last->result());
    if (scratch.info(*last).family != Family::Vector) {
      cost += last->opcode == Resize ? 0 : scratch.info(*last).cost.base;
    } else if (!isConstant) {
      Builder builder(scratch, *last);
      lowerVector(builder, *last);
    }
    scratch.erase(*last);
  }
  return cost;
}

}  // namespace minicc::x86
