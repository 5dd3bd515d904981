// Rules for bitwise operations, shifts and changes of width.

#include "passes/fold/folder.h"

namespace minicc {

namespace {

/// How many operations are looked through for bits that are not needed.
constexpr unsigned kMaskDepth = 6;

}  // namespace

/// A simpler operand that agrees with `x` on the bits in `needed`.
Operand Folder::keepingBits(Operand x, uint64_t needed) const {
  needed = zeroExtend(int64_t(needed), x.type);
  for (unsigned depth = 0; depth < kMaskDepth; ++depth) {
    const Instruction* source = function_.definition(x);
    if (!source || (source->opcode != And && source->opcode != Or && source->opcode != Xor)) break;
    auto isNeutral = [&](const Operand& y) {
      return (needed & ~(source->opcode == And ? known(y).ones : known(y).zeros)) == 0;
    };
    if (isNeutral(source->use(1))) {
      x = source->use(0);
    } else if (isNeutral(source->use(0))) {
      x = source->use(1);
    } else {
      break;
    }
  }
  return x;
}

bool Folder::foldAnd(Instruction& instruction) {
  Operand a = instruction.use(0);
  Operand b = instruction.use(1);
  if (a == b || (known(a).possible() & ~known(b).ones) == 0) return replaceWith(a);
  if (!b.isImmediate()) return (known(b).possible() & ~known(a).ones) == 0 && replaceWith(b);
  if (const Instruction* inner = matchConstant(a, And)) {
    return become(And, inner->use(0), inner->use(1).number & b.number);
  }
  if (Operand simpler = keepingBits(a, b.number); simpler != a) return setUse(0, simpler);
  if (!hasOneUse(a)) return false;
  // Where the copies of the sign are masked off, zeros do as well, and more is known of them.
  const Instruction* extension = match(a, SExt);
  if (extension && extension->type < Type::I32 &&
      b.unsignedNumber() <= zeroExtend(-1, extension->type)) {
    return setUse(0, resize(a.type, extension->use(0), false));
  }
  const Instruction* shift = matchShift(a, AShr);
  if (shift && b.unsignedNumber() <= zeroExtend(-1, a.type) >> shift->use(1).number) {
    return setUse(0, make(LShr, shift->use(0), shift->use(1)));
  }
  return false;
}

bool Folder::foldOr(Instruction& instruction) {
  Operand a = instruction.use(0);
  Operand b = instruction.use(1);
  if (a == b || (known(b).possible() & ~known(a).ones) == 0) return replaceWith(a);
  if (!b.isImmediate()) {
    if ((known(a).possible() & ~known(b).ones) == 0) return replaceWith(b);
    return foldRotation(instruction) || foldByteOrder(instruction) || foldCommonMask(instruction);
  }
  if (const Instruction* inner = matchConstant(a, Or)) {
    return become(Or, inner->use(0), inner->use(1).number | b.number);
  }
  Operand simpler = keepingBits(a, ~b.number);
  return simpler != a && setUse(0, simpler);
}

bool Folder::foldXor(Instruction& instruction) {
  Operand a = instruction.use(0);
  Operand b = instruction.use(1);
  if (a == b) return replaceWith(0);
  if (b.isImmediate(0)) return replaceWith(a);
  if (b.isImmediate(-1)) return become(Not, {a});
  if (const Instruction* compare = match(a, Compare); compare && b.isImmediate(1) && hasOneUse(a)) {
    instruction.condition = negated(compare->condition);
    return become(Compare, {compare->use(0), compare->use(1)});
  }
  if (const Instruction* inner = matchConstant(a, Xor); inner && b.isImmediate()) {
    return become(Xor, inner->use(0), inner->use(1).number ^ b.number);
  }
  for (auto [x, y] : {std::pair(a, b), std::pair(b, a)}) {
    const Instruction* inner = match(x, Xor);
    if (inner && inner->use(0) == y) return replaceWith(inner->use(1));
    if (inner && inner->use(1) == y) return replaceWith(inner->use(0));
  }
  return foldRotation(instruction) || foldCommonMask(instruction);
}

/// An Or or Xor of two Ands with one mask, or with a mask and its complement.
bool Folder::foldCommonMask(Instruction& instruction) {
  const Instruction* left = match(instruction.use(0), And);
  const Instruction* right = match(instruction.use(1), And);
  if (!left || !right || !hasOneUse(instruction.use(0)) || !hasOneUse(instruction.use(1)))
    return false;
  for (unsigned choice = 0; choice < 8; ++choice) {
    if (choice == 4) std::swap(left, right);
    Operand mask = left->use(choice & 1);
    Operand x = left->use(~choice & 1);
    Operand other = right->use(choice >> 1 & 1);
    Operand y = right->use(~choice >> 1 & 1);
    if (mask == other) return become(And, {make(instruction.opcode, x, y), mask});
    const Instruction* complement = match(other, Not);
    if (complement && complement->use(0) == mask)
      return become(Xor, {make(And, make(Xor, x, y), mask), y});
  }
  return false;
}

bool Folder::foldShift(Instruction& shift) {
  Operand x = shift.use(0);
  Operand count = shift.use(1);
  if (x.isImmediate(0)) return replaceWith(0);
  if (shift.opcode == AShr && known(x).isNonNegative()) return become(LShr, {x, count});
  if (!count.isImmediate()) {
    // A count that is in range is the same before it is extended.
    const Instruction* extension = matchExtension(count);
    return extension && extension->type == Type::I32 && setUse(1, extension->use(0));
  }

  uint64_t amount = count.unsignedNumber();
  if (shift.opcode == RotateLeft) amount %= bitsOf(shift.type);
  if (amount >= bitsOf(shift.type)) return false;
  if (amount == 0) return replaceWith(x);
  if (Operand usual = constantFor(Shl, x, int64_t(amount)); count != usual) return setUse(1, usual);
  if (shift.opcode == RotateLeft) return false;

  uint64_t all = zeroExtend(-1, shift.type);
  Operand simpler = keepingBits(x, shift.opcode == Shl ? all >> amount : all << amount);
  if (simpler != x) return become(shift.opcode, {simpler, count});
  return foldShiftOfShift(shift, int64_t(amount));
}

bool Folder::foldShiftOfShift(Instruction& shift, int64_t count) {
  Operand x = shift.use(0);
  int64_t width = bitsOf(shift.type);
  if (const Instruction* inner = matchShift(x, shift.opcode)) {
    int64_t total = count + inner->use(1).number;
    if (total >= width && shift.opcode != AShr) return replaceWith(0);
    // In an index, the scale is free and the inner shift may be needed anyway.
    if (shift.opcode == Shl && !hasOneUse(x)) return false;
    return become(shift.opcode, inner->use(0), std::min(total, width - 1),
                  shift.flags & inner->flags);
  }
  if (shift.opcode == Shl) {
    if (const Instruction* product = matchConstant(x, Mul);
        product && hasOneUse(x) && x.type == Type::I64) {
      // x86 multiplies by 3, 5 and 9 in an address, and the shift is then its scale.
      if (goal_ == FoldGoal::Machine) return false;
      return become(Mul, product->use(0), int64_t(uint64_t(product->use(1).number) << count));
    }
    const Instruction* inner = matchShift(x, LShr) ? matchShift(x, LShr) : matchShift(x, AShr);
    return inner && inner->use(1).number == count && hasOneUse(x) &&
           become(And, inner->use(0), int64_t(~uint64_t(0) << count));
  }

  const Instruction* inner = matchShift(x, Shl);
  if (!inner || inner->use(1).number != count) return false;
  Operand original = inner->use(0);
  if (shift.opcode == LShr) return become(And, original, int64_t(zeroExtend(-1, x.type) >> count));
  Known range = known(original);
  if (range.min >= smallestOf(x.type) >> count && range.max <= largestOf(x.type) >> count) {
    return replaceWith(original);
  }
  int64_t kept = width - count;
  return (kept == 8 || kept == 16 || kept == 32) &&
         become(SExt, {resize(integerOfSize(kept / 8), original, true)});
}

/// (x << n) | (x >> (width - n)), with either count computed from the other, masked or not.
bool Folder::foldRotation(Instruction& instruction) {
  const Instruction* left = match(instruction.use(0), Shl);
  const Instruction* right = match(instruction.use(1), LShr);
  if (!left || !right) {
    left = match(instruction.use(1), Shl);
    right = match(instruction.use(0), LShr);
  }
  if (!left || !right || left->use(0) != right->use(0)) return false;

  int64_t width = bitsOf(instruction.type);
  Operand up = left->use(1);
  Operand down = right->use(1);
  // A masked count of 0 gives x | x, which only an Or turns into x.
  auto unmasked = [&](const Operand& count) {
    const Instruction* mask = matchConstant(count, And);
    bool isModulo = mask && mask->use(1).number == width - 1 && instruction.opcode == Or;
    return isModulo ? mask->use(0) : count;
  };
  auto isComplement = [&](const Operand& count, const Operand& of) {
    const Instruction* source = function_.definition(unmasked(count));
    if (!source || (source->opcode != Neg && source->opcode != Sub)) return false;
    if (source->opcode == Neg ? unmasked(count) == count : !source->use(0).isImmediate(width))
      return false;
    return unmasked(source->uses().back()) == unmasked(of);
  };
  bool isRotation = up.isImmediate() && down.isImmediate()
                        ? up.number > 0 && down.number > 0 && up.number == width - down.number
                        : isComplement(up, down) || isComplement(down, up);
  if (!isRotation) return false;
  context_.count("rotations found");
  return become(RotateLeft, {left->use(0), unmasked(up)});
}

bool Folder::foldExtension(Instruction& extension) {
  Operand x = extension.use(0);
  Type to = extension.def().type;
  bool isSigned = extension.opcode == SExt;
  if (const Instruction* inner = matchExtension(x); inner && (isSigned || inner->opcode == ZExt)) {
    return become(inner->opcode, {inner->use(0)});
  }
  if (const Instruction* truncation = match(x, Trunc)) {
    Operand wide = truncation->use(0);
    if (isSigned ? known(wide).fitsSigned(x.type) : known(wide).fitsUnsigned(x.type)) {
      return replaceWith(resize(to, wide, isSigned));
    }
    if (!isSigned && wide.type == to) return become(And, wide, int64_t(zeroExtend(-1, x.type)));
  }
  if (!known(x).isNonNegative()) return false;

  // Either kind of extension will do. Zeros are often free on the machine, but only the sign can be
  // extended through a counter or a sum that does not wrap.
  const Instruction* source = function_.definition(x);
  bool wantsSign = goal_ == FoldGoal::Canonical && x.type == Type::I32 && source &&
                   (source->isPhi() || source->flags.has(kNoWrap));
  return isSigned != wantsSign && become(wantsSign ? SExt : ZExt, {x});
}

/// The low part of `x`, computed in `type` if that spares an extension; else no operand.
Operand Folder::narrowed(const Operand& x, Type type) {
  const Instruction* source = function_.definition(x);
  if (!source || !hasOneUse(x)) return {};
  Opcode opcode = source->opcode;
  bool keepsLowBits = function_.has(*source, Trait::KeepsLowBits) && source->useCount() == 2 &&
                      (opcode != Mul || type == Type::I32);
  auto isExtended = [&](const Operand& y) {
    return matchExtension(y) && matchExtension(y)->type == type;
  };
  if (!keepsLowBits || (!isExtended(source->use(0)) && !isExtended(source->use(1)))) return {};
  Operand a = resize(type, source->use(0), false);
  return make(opcode, a, resize(type, source->use(1), false));
}

bool Folder::foldTruncation(Instruction& truncation) {
  Operand x = truncation.use(0);
  Type to = truncation.def().type;
  if (const Instruction* inner = match(x, Trunc)) return become(Trunc, {inner->use(0)});
  if (const Instruction* inner = matchExtension(x)) {
    return replaceWith(resize(to, inner->use(0), inner->opcode == SExt));
  }
  if (Operand simpler = keepingBits(x, zeroExtend(-1, to)); simpler != x) return setUse(0, simpler);
  Operand narrow = to == Type::I32 ? narrowed(x, to) : Operand();
  return narrow && replaceWith(narrow);
}

}  // namespace minicc
