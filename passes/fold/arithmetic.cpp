// The rules for sums and addresses that integer.rules cannot state, and those for floats.

#include <cmath>

#include <algorithm>
#include "passes/fold/folder.h"

namespace minicc {

namespace {

/// How deep in an index a constant term is looked for.
constexpr unsigned kTermDepth = 4;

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
  const Operand& b = add.use(1);
  bool mayJoinBytes = !b.isImmediate() && (known(add.use(0)).possible() & known(b).possible()) == 0;
  return (mayJoinBytes && foldByteOrder(add)) || inferNoWrap(add);
}

bool Folder::foldSub(Instruction& sub) {
  const Operand& a = sub.use(0);
  const Operand& b = sub.use(1);
  if (a.isConstant() && a.kind == b.kind && a.id == b.id) return replaceWith(a.number - b.number);
  return inferNoWrap(sub);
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
  if (offset.isImmediate()) {
    Operand moved = base.at(offset.number).plain();
    return base.isConstant() && isSmallOffset(moved.number) && replaceWith(moved);
  }

  // @p + 8 + i, and p + (i + 8), become p + i + 8, so that neighbouring accesses share p + i.
  int64_t term = 0;
  if (base.isConstant() && base.number != 0) {
    term = std::exchange(base.number, 0);
  } else if (Operand rest = withoutConstantTerm(offset, term, kTermDepth)) {
    offset = rest;
  } else {
    return false;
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
