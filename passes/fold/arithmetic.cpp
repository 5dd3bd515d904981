// Rules for sums, products and addresses. Constants move outwards, where they meet and combine, or
// become the offset of an address.

#include <cmath>

#include <algorithm>
#include "passes/fold/folder.h"

namespace minicc {

namespace {

/// How deep in an index a constant term is looked for.
constexpr unsigned kTermDepth = 4;

int64_t wrappingAdd(int64_t a, int64_t b) { return int64_t(uint64_t(a) + uint64_t(b)); }
int64_t wrappingMul(int64_t a, int64_t b) { return int64_t(uint64_t(a) * uint64_t(b)); }

/// Whether a double is the value of some float too.
bool fitsInFloat(double number) { return double(float(number)) == number; }

}  // namespace

/// The flag lets later passes widen the operation. No other instruction looks different for it.
bool Folder::inferNoWrap(Instruction& instruction) {
  if (instruction.type == Type::I32 && !instruction.flags.has(kNoWrap) &&
      neverWraps(instruction.opcode, Type::I32, known(instruction.use(0)),
                 known(instruction.use(1)))) {
    instruction.flags.set(kNoWrap);
  }
  return false;
}

bool Folder::foldAdd(Instruction& add) {
  Operand a = add.use(0);
  Operand b = add.use(1);
  if (b.isImmediate()) {
    if (b.number == 0) return replaceWith(a);
    if (const Instruction* inner = matchConstant(a, Add)) {
      const Operand& first = inner->use(1);
      bool keepsFlag = neverWraps(Add, add.type, known(first), known(b));
      return become(Add, inner->use(0), wrappingAdd(first.number, b.number),
                    keepsFlag ? add.flags & inner->flags : Flags<InstructionFlag>());
    }
    if (const Instruction* inner = match(a, Sub); inner && inner->use(0).isImmediate()) {
      return become(
          Sub, {constantFor(Sub, a, wrappingAdd(inner->use(0).number, b.number)), inner->use(1)});
    }
    if (const Instruction* inner = match(a, Not); inner && b.number == 1) {
      return become(Neg, {inner->use(0)});
    }
    return inferNoWrap(add);
  }
  if (a == b) return become(Shl, a, 1, add.flags);
  for (auto [x, y] : {std::pair(a, b), std::pair(b, a)}) {
    if (const Instruction* negation = match(y, Neg)) {
      return become(Sub, {x, negation->use(0)}, add.flags & negation->flags);
    }
    const Instruction* difference = match(y, Sub);
    if (difference && difference->use(1) == x) return replaceWith(difference->use(0));
  }
  bool areDisjoint = (known(a).possible() & known(b).possible()) == 0;
  return (areDisjoint && (foldRotation(add) || foldByteOrder(add))) || inferNoWrap(add);
}

bool Folder::foldSub(Instruction& sub) {
  Operand a = sub.use(0);
  Operand b = sub.use(1);
  if (b.isImmediate()) {
    bool keepsFlag = b.number != smallestOf(sub.type);
    return become(Add, a, wrappingMul(b.number, -1),
                  keepsFlag ? sub.flags : Flags<InstructionFlag>());
  }
  if (a.isImmediate(0)) return become(Neg, {b}, sub.flags);
  if (a == b) return replaceWith(0);
  if (a.isConstant() && a.kind == b.kind && a.id == b.id) return replaceWith(a.number - b.number);
  if (const Instruction* negation = match(b, Neg)) return become(Add, {a, negation->use(0)});

  auto matchSum = [&](const Operand& x) {
    return match(x, Add) ? match(x, Add) : match(x, PointerAdd);
  };
  const Instruction* left = matchSum(a);
  const Instruction* right = matchSum(b);
  if (left && left->use(0) == b) return replaceWith(left->use(1));
  if (left && left->use(1) == b) return replaceWith(left->use(0));
  if (right && right->use(0) == a) return become(Neg, {right->use(1)});
  if (left && right && left->use(0) == right->use(0))
    return become(Sub, {left->use(1), right->use(1)});
  if (right && a.isImmediate() && right->use(1).isImmediate()) {
    return become(Sub, {constantFor(Sub, a, int64_t(uint64_t(a.number) - right->use(1).number)),
                        right->use(0)});
  }
  if (const Instruction* inner = match(b, Sub); inner && inner->use(0) == a) {
    return replaceWith(inner->use(1));
  }
  return inferNoWrap(sub);
}

bool Folder::foldMul(Instruction& multiply) {
  Operand a = multiply.use(0);
  Operand b = multiply.use(1);
  if (!b.isImmediate()) return inferNoWrap(multiply);
  if (b.number == 0) return replaceWith(0);
  if (b.number == -1) return become(Neg, {a}, multiply.flags);
  if (b.number > 0 && std::has_single_bit(uint64_t(b.number))) {
    return become(Shl, a, std::countr_zero(uint64_t(b.number)), multiply.flags);
  }
  if (hasOneUse(a) && multiply.type == Type::I64) {
    if (const Instruction* inner = matchConstant(a, Mul)) {
      return become(Mul, inner->use(0), wrappingMul(inner->use(1).number, b.number));
    }
    if (const Instruction* inner = matchShift(a, Shl)) {
      return become(Mul, inner->use(0), int64_t(uint64_t(b.number) << inner->use(1).number));
    }
  }
  return inferNoWrap(multiply);
}

bool Folder::foldNeg(Instruction& negation) {
  Operand x = negation.use(0);
  if (const Instruction* inner = match(x, Neg)) return replaceWith(inner->use(0));
  const Instruction* difference = match(x, Sub);
  return difference && hasOneUse(x) && become(Sub, {difference->use(1), difference->use(0)});
}

/// Splits `x`, extended to 64 bits, into a new expression plus `term`. Returns no operand, and
/// makes nothing, if it finds no term.
Operand Folder::withoutConstantTerm(const Operand& x, int64_t& term, unsigned depth) {
  const Instruction* source = function_.definition(x);
  if (!source || depth == 0) return {};
  if (source->opcode == SExt && source->type == Type::I32) {
    return withoutConstantTerm(source->use(0), term, depth - 1);
  }
  // An extension may move inside only what cannot wrap.
  if (x.type != Type::I64 && !source->flags.has(kNoWrap)) return {};
  if (matchConstant(x, Add) && isSmallOffset(source->use(1).number)) {
    term = source->use(1).number;
    return resize(Type::I64, source->use(0), true);
  }

  int64_t factor = matchConstant(x, Mul) ? source->use(1).number : 0;
  if (matchShift(x, Shl)) factor = int64_t(uint64_t(1) << source->use(1).number);
  constexpr int64_t kLargestFactor = 1 << 12;  // so that the term stays in range
  if (factor <= 0 || factor > kLargestFactor) return {};
  Operand rest = withoutConstantTerm(source->use(0), term, depth - 1);
  if (!rest) return {};
  term *= factor;
  return make(Mul, rest, factor);
}

bool Folder::foldPointerAdd(Instruction& sum) {
  Operand base = sum.use(0);
  Operand offset = sum.use(1);
  if (base.isImmediate()) return become(Add, {base, offset});
  const Instruction* inner = matchConstant(base, PointerAdd);
  if (offset.isImmediate()) {
    if (offset.number == 0) return replaceWith(base);
    if (inner)
      return become(PointerAdd, inner->use(0), wrappingAdd(inner->use(1).number, offset.number));
    Operand moved = base.at(offset.number).plain();
    return base.isConstant() && isSmallOffset(moved.number) && replaceWith(moved);
  }

  // p + 8 + i, and p + (i + 8), become p + i + 8, so that neighbouring accesses share p + i.
  int64_t term = 0;
  if (inner) {
    term = inner->use(1).number;
    base = inner->use(0);
  } else if (base.isConstant() && base.number != 0) {
    term = std::exchange(base.number, 0);
  } else if (Operand rest = withoutConstantTerm(offset, term, kTermDepth)) {
    offset = rest;
  } else {
    const Instruction* difference = match(offset, Sub);
    return difference && difference->use(1) == base && replaceWith(difference->use(0));
  }
  return become(PointerAdd, make(PointerAdd, base, offset), term);
}

// Only rules that give the same bits for every operand, apart from which NaN.
bool Folder::foldFloat(Instruction& instruction) {
  Operand a = instruction.use(0);
  Operand b = instruction.uses().back();
  double constant = b.isImmediate() && isFloat(b.type) ? b.floatNumber() : NAN;
  switch (instruction.opcode) {
    case FAdd:
    case FSub: {
      // Not x + 0, which turns -0 into 0.
      if (constant == 0 && std::signbit(constant) == (instruction.opcode == FAdd))
        return replaceWith(a);
      if (instruction.opcode == FAdd && !match(b, FNeg)) std::swap(a, b);
      const Instruction* negation = match(b, FNeg);
      return negation && become(instruction.opcode == FAdd ? FSub : FAdd, {a, negation->use(0)});
    }
    case FMul:
      if (constant == -1) return become(FNeg, {a});
      return constant == 1 ? replaceWith(a) : constant == 2 && become(FAdd, {a, a});
    case FDiv: {
      int exponent = 0;
      constexpr int kSafeExponent = 100;  // the reciprocal is a normal number, even as a float
      bool isPowerOfTwo = std::abs(std::frexp(constant, &exponent)) == 0.5;
      return isPowerOfTwo && std::abs(exponent) < kSafeExponent &&
             become(FMul, {a, Operand::ofFloat(b.type, 1 / constant)});
    }
    case UnsignedToFloat: return known(a).isNonNegative() && become(SignedToFloat, {a});
    case SignedToFloat: {
      const Instruction* extension = match(a, SExt);
      return extension && extension->type == Type::I32 &&
             become(SignedToFloat, {extension->use(0)});
    }
    default: break;
  }

  // A double has more than twice the digits of a float, so rounding one operation's result first to
  // double and then to float is the same as rounding it once.
  if (instruction.type != Type::F64 || instruction.def().type != Type::F32) return false;
  auto asFloat = [&](const Operand& x) {
    if (const Instruction* widening = match(x, FloatResize)) {
      return widening->type == Type::F32 ? widening->use(0) : Operand();
    }
    bool isExact = x.isImmediate() && fitsInFloat(x.floatNumber());
    return isExact ? Operand::ofFloat(Type::F32, x.floatNumber()) : Operand();
  };
  if (Operand original = asFloat(a)) return replaceWith(original);
  const Instruction* source = function_.definition(a);
  constexpr Opcode kRoundAlike[] = {FAdd, FSub, FMul, FDiv, FNeg, FAbs, FSqrt};
  if (!source || std::ranges::count(kRoundAlike, source->opcode) == 0 || !hasOneUse(a))
    return false;
  Operand x = asFloat(source->use(0));
  Operand y = asFloat(source->uses().back());
  if (!x || !y) return false;
  return source->useCount() == 1 ? become(source->opcode, {x}) : become(source->opcode, {x, y});
}

}  // namespace minicc
