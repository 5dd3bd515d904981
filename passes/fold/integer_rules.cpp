// Made from integer.rules by `./dev rules`. Do not edit.
// clang-format off
// NOLINTBEGIN

#include "passes/fold/folder.h"
#include "passes/fold/rule_functions.h"

namespace minicc {

using namespace rule_functions;

template <>
bool Folder::rewrite<Opcode::Add>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  const Operand& b = root.use(1);
  const Instruction& bSource = sourceOf(b);
  if (b.isImmediate()) {
    if (b.number == 0) {
      noteRule("rule add-zero");
      return replaceWith(a);
    }
    if (aSource.opcode == Add) {
      if (aSource.use(1).isImmediate()) {
        if (root.flags.has(kNoWrap) && aSource.flags.has(kNoWrap) && fitsIn(root.type, Add, uint64_t(aSource.use(1).number), uint64_t(b.number))) {
          noteRule("rule add-add-nsw");
          return become(Add, {aSource.use(0), Operand::ofBits(root.def().type, (uint64_t(aSource.use(1).number) + uint64_t(b.number)))}, kNoWrap);
        }
        noteRule("rule add-add");
        return become(Add, {aSource.use(0), Operand::ofBits(root.def().type, (uint64_t(aSource.use(1).number) + uint64_t(b.number)))});
      }
    }
    if (aSource.opcode == Sub && aSource.use(0).isImmediate()) {
      noteRule("rule add-sub-constant");
      return become(Sub, {Operand::ofBits(root.def().type, (uint64_t(aSource.use(0).number) + uint64_t(b.number))), aSource.use(1)});
    }
    if (b.number == 1 && aSource.opcode == Not) {
      noteRule("rule add-not");
      return become(Neg, {aSource.use(0)});
    }
  }
  if (a == b) {
    noteRule("rule add-self");
    return become(Shl, {a, Operand::ofBits(Type::I32, uint64_t(1))}, root.flags & kNoWrap);
  }
  if (bSource.opcode == Neg) {
    noteRule("rule add-neg");
    return become(Sub, {a, bSource.use(0)}, root.flags & bSource.flags & kNoWrap);
  }
  if (aSource.opcode == Neg) {
    noteRule("rule add-neg");
    return become(Sub, {b, aSource.use(0)}, root.flags & aSource.flags & kNoWrap);
  }
  if (bSource.opcode == Sub && a == bSource.use(1)) {
    noteRule("rule add-sub");
    return replaceWith(bSource.use(0));
  }
  if (aSource.opcode == Sub && aSource.use(1) == b) {
    noteRule("rule add-sub");
    return replaceWith(aSource.use(0));
  }
  if (aSource.opcode == Shl && aSource.use(1).isImmediate() && bSource.opcode == LShr && bSource.use(1).isImmediate() && aSource.use(0) == bSource.use(0) && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type)))) && (!isLess(uint64_t(bSource.use(1).number), uint64_t(0)) && isLess(uint64_t(bSource.use(1).number), uint64_t(bitsOf(b.type)))) && ((uint64_t(aSource.use(1).number) + uint64_t(bSource.use(1).number)) == uint64_t(bitsOf(aSource.use(0).type)))) {
    noteRule("rule rotate-constant");
    return become(RotateLeft, {aSource.use(0), Operand::ofBits(Type::I32, uint64_t(aSource.use(1).number))});
  }
  if (bSource.opcode == Shl && bSource.use(1).isImmediate() && aSource.opcode == LShr && aSource.use(1).isImmediate() && aSource.use(0) == bSource.use(0) && (!isLess(uint64_t(bSource.use(1).number), uint64_t(0)) && isLess(uint64_t(bSource.use(1).number), uint64_t(bitsOf(b.type)))) && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type)))) && ((uint64_t(bSource.use(1).number) + uint64_t(aSource.use(1).number)) == uint64_t(bitsOf(bSource.use(0).type)))) {
    noteRule("rule rotate-constant");
    return become(RotateLeft, {bSource.use(0), Operand::ofBits(Type::I32, uint64_t(bSource.use(1).number))});
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::Sub>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  const Operand& b = root.use(1);
  const Instruction& bSource = sourceOf(b);
  if (b.isImmediate()) {
    if (root.flags.has(kNoWrap) && fitsIn(root.type, Sub, uint64_t(0), uint64_t(b.number))) {
      noteRule("rule sub-constant-nsw");
      return become(Add, {a, Operand::ofBits(root.def().type, -uint64_t(b.number))}, kNoWrap);
    }
    noteRule("rule sub-constant");
    return become(Add, {a, Operand::ofBits(root.def().type, -uint64_t(b.number))});
  }
  if (a.isImmediate() && a.number == 0) {
    noteRule("rule sub-from-zero");
    return become(Neg, {b}, root.flags & kNoWrap);
  }
  if (a == b) {
    noteRule("rule sub-self");
    return replaceWith(Operand::ofBits(root.def().type, uint64_t(0)));
  }
  if (bSource.opcode == Neg) {
    noteRule("rule sub-neg");
    return become(Add, {a, bSource.use(0)});
  }
  if (aSource.opcode == Add) {
    if (aSource.use(0) == b) {
      noteRule("rule sub-base");
      return replaceWith(aSource.use(1));
    }
    if (aSource.use(1) == b) {
      noteRule("rule sub-base");
      return replaceWith(aSource.use(0));
    }
  }
  if (aSource.opcode == PointerAdd) {
    if (aSource.use(0) == b) {
      noteRule("rule sub-base");
      return replaceWith(aSource.use(1));
    }
    if (aSource.use(1) == b) {
      noteRule("rule sub-offset");
      return replaceWith(aSource.use(0));
    }
  }
  if (bSource.opcode == Add) {
    if (a == bSource.use(0)) {
      noteRule("rule sub-own-sum");
      return become(Neg, {bSource.use(1)});
    }
    if (a == bSource.use(1)) {
      noteRule("rule sub-own-sum");
      return become(Neg, {bSource.use(0)});
    }
  }
  if (bSource.opcode == PointerAdd && a == bSource.use(0)) {
    noteRule("rule sub-own-sum");
    return become(Neg, {bSource.use(1)});
  }
  if (aSource.opcode == Add) {
    if (bSource.opcode == Add) {
      if (aSource.use(0) == bSource.use(0)) {
        noteRule("rule sub-common-term");
        return become(Sub, {aSource.use(1), bSource.use(1)});
      }
      if (aSource.use(0) == bSource.use(1)) {
        noteRule("rule sub-common-term");
        return become(Sub, {aSource.use(1), bSource.use(0)});
      }
      if (aSource.use(1) == bSource.use(0)) {
        noteRule("rule sub-common-term");
        return become(Sub, {aSource.use(0), bSource.use(1)});
      }
      if (aSource.use(1) == bSource.use(1)) {
        noteRule("rule sub-common-term");
        return become(Sub, {aSource.use(0), bSource.use(0)});
      }
    }
    if (bSource.opcode == PointerAdd) {
      if (aSource.use(0) == bSource.use(0)) {
        noteRule("rule sub-common-term");
        return become(Sub, {aSource.use(1), bSource.use(1)});
      }
      if (aSource.use(1) == bSource.use(0)) {
        noteRule("rule sub-common-term");
        return become(Sub, {aSource.use(0), bSource.use(1)});
      }
    }
  }
  if (aSource.opcode == PointerAdd) {
    if (bSource.opcode == Add) {
      if (aSource.use(0) == bSource.use(0)) {
        noteRule("rule sub-common-term");
        return become(Sub, {aSource.use(1), bSource.use(1)});
      }
      if (aSource.use(0) == bSource.use(1)) {
        noteRule("rule sub-common-term");
        return become(Sub, {aSource.use(1), bSource.use(0)});
      }
    }
    if (bSource.opcode == PointerAdd && aSource.use(0) == bSource.use(0)) {
      noteRule("rule sub-common-term");
      return become(Sub, {aSource.use(1), bSource.use(1)});
    }
  }
  if (a.isImmediate()) {
    if (bSource.opcode == Add && bSource.use(1).isImmediate()) {
      noteRule("rule sub-add-constant");
      return become(Sub, {Operand::ofBits(root.def().type, (uint64_t(a.number) - uint64_t(bSource.use(1).number))), bSource.use(0)});
    }
    if (bSource.opcode == PointerAdd && bSource.use(1).isImmediate()) {
      noteRule("rule sub-add-constant");
      return become(Sub, {Operand::ofBits(Type::I64, (uint64_t(a.number) - uint64_t(bSource.use(1).number))), bSource.use(0)});
    }
  }
  if (bSource.opcode == Sub && a == bSource.use(0)) {
    noteRule("rule sub-sub");
    return replaceWith(bSource.use(1));
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::Neg>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  if (aSource.opcode == Neg) {
    noteRule("rule neg-neg");
    return replaceWith(aSource.use(0));
  }
  if (aSource.opcode == Sub && hasOneUse(a)) {
    noteRule("rule neg-sub");
    return become(Sub, {aSource.use(1), aSource.use(0)});
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::PointerAdd>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  const Operand& b = root.use(1);
  const Instruction& bSource = sourceOf(b);
  if (a.isImmediate()) {
    noteRule("rule ptradd-number");
    return become(Add, {Operand::ofBits(Type::I64, uint64_t(a.number)), b});
  }
  if (b.isImmediate()) {
    if (b.number == 0) {
      noteRule("rule ptradd-zero");
      return replaceWith(a);
    }
    if (aSource.opcode == PointerAdd && aSource.use(1).isImmediate()) {
      noteRule("rule ptradd-ptradd");
      return become(PointerAdd, {aSource.use(0), Operand::ofBits(Type::I64, (uint64_t(aSource.use(1).number) + uint64_t(b.number)))});
    }
  }
  if (aSource.opcode == PointerAdd && aSource.use(1).isImmediate()) {
    noteRule("rule ptradd-outwards");
    Operand made0 = make(PointerAdd, aSource.use(0), b);
    return become(PointerAdd, {made0, Operand::ofBits(Type::I64, uint64_t(aSource.use(1).number))});
  }
  if (bSource.opcode == Sub && a == bSource.use(1)) {
    noteRule("rule ptradd-difference");
    return replaceWith(bSource.use(0));
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::Mul>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  const Operand& b = root.use(1);
  if (b.isImmediate()) {
    if (b.number == 0) {
      noteRule("rule mul-zero");
      return replaceWith(Operand::ofBits(root.def().type, uint64_t(0)));
    }
    if (b.number == -1) {
      noteRule("rule mul-minus-one");
      return become(Neg, {a}, root.flags & kNoWrap);
    }
    if ((isLess(uint64_t(0), uint64_t(b.number))) && std::has_single_bit(uint64_t(b.number))) {
      noteRule("rule mul-power");
      return become(Shl, {a, Operand::ofBits(Type::I32, uint64_t(std::countr_zero(uint64_t(b.number))))}, root.flags & kNoWrap);
    }
    if (aSource.opcode == Mul && aSource.use(1).isImmediate() && root.def().type == Type::I64 && hasOneUse(a)) {
      noteRule("rule mul-mul");
      return become(Mul, {aSource.use(0), Operand::ofBits(Type::I64, (uint64_t(aSource.use(1).number) * uint64_t(b.number)))});
    }
    if (aSource.opcode == Shl && aSource.use(1).isImmediate() && root.def().type == Type::I64 && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type)))) && hasOneUse(a)) {
      noteRule("rule mul-shl");
      return become(Mul, {aSource.use(0), Operand::ofBits(Type::I64, (uint64_t(b.number) << (uint64_t(aSource.use(1).number) & 63)))});
    }
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::SDiv>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  const Operand& b = root.use(1);
  if (known(a).isNonNegative() && known(b).isNonNegative()) {
    noteRule("rule sdiv-non-negative");
    return become(UDiv, {a, b});
  }
  if (b.isImmediate()) {
    if (b.number == 1) {
      noteRule("rule div-one");
      return replaceWith(a);
    }
    if (b.number == -1) {
      noteRule("rule sdiv-minus-one");
      return become(Neg, {a});
    }
    if (aSource.opcode == Shl && aSource.use(1).isImmediate() && aSource.flags.has(kNoWrap) && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type)))) && (isLess(uint64_t(0), uint64_t(b.number))) && (uint64_t(b.number) == (uint64_t(1) << (uint64_t(aSource.use(1).number) & 63)))) {
      noteRule("rule sdiv-shl");
      return replaceWith(aSource.use(0));
    }
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::SRem>(Instruction& root) {
  const Operand& a = root.use(0);
  const Operand& b = root.use(1);
  if (known(a).isNonNegative() && known(b).isNonNegative()) {
    noteRule("rule srem-non-negative");
    return become(URem, {a, b});
  }
  if (b.isImmediate()) {
    if (b.number == 1) {
      noteRule("rule rem-one");
      return replaceWith(Operand::ofBits(root.def().type, uint64_t(0)));
    }
    if (b.number == -1) {
      noteRule("rule srem-minus-one");
      return replaceWith(Operand::ofBits(root.def().type, uint64_t(0)));
    }
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::UDiv>(Instruction& root) {
  const Operand& a = root.use(0);
  const Operand& b = root.use(1);
  const Instruction& bSource = sourceOf(b);
  if (bSource.opcode == Shl && bSource.use(0).isImmediate() && bSource.use(0).number == 1) {
    noteRule("rule udiv-shifted-one");
    return become(LShr, {a, bSource.use(1)});
  }
  if (b.isImmediate()) {
    if (b.number == 1) {
      noteRule("rule div-one");
      return replaceWith(a);
    }
    if (std::has_single_bit(b.unsignedNumber())) {
      noteRule("rule udiv-power");
      return become(LShr, {a, Operand::ofBits(Type::I32, uint64_t(std::countr_zero(uint64_t(b.number))))});
    }
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::URem>(Instruction& root) {
  const Operand& a = root.use(0);
  const Operand& b = root.use(1);
  const Instruction& bSource = sourceOf(b);
  if (bSource.opcode == Shl && bSource.use(0).isImmediate() && bSource.use(0).number == 1) {
    noteRule("rule urem-shifted-one");
    Operand made0 = make(Add, b, Operand::ofBits(root.def().type, -uint64_t(1)));
    return become(And, {a, made0});
  }
  if (b.isImmediate()) {
    if (b.number == 1) {
      noteRule("rule rem-one");
      return replaceWith(Operand::ofBits(root.def().type, uint64_t(0)));
    }
    if (std::has_single_bit(b.unsignedNumber())) {
      noteRule("rule urem-power");
      return become(And, {a, Operand::ofBits(root.def().type, (uint64_t(b.number) - uint64_t(1)))});
    }
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::And>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  const Operand& b = root.use(1);
  if (a == b) {
    noteRule("rule and-self");
    return replaceWith(a);
  }
  if (subset(known(a), known(b))) {
    noteRule("rule and-superset");
    return replaceWith(a);
  }
  if (subset(known(b), known(a))) {
    noteRule("rule and-superset");
    return replaceWith(b);
  }
  if (b.isImmediate()) {
    if (aSource.opcode == And) {
      if (aSource.use(1).isImmediate()) {
        noteRule("rule and-and");
        return become(And, {aSource.use(0), Operand::ofBits(root.def().type, (uint64_t(aSource.use(1).number) & uint64_t(b.number)))});
      }
      if (subset(known(b), known(aSource.use(1)))) {
        noteRule("rule and-skips-and");
        return become(And, {aSource.use(0), Operand::ofBits(root.def().type, uint64_t(b.number))});
      }
      if (subset(known(b), known(aSource.use(0)))) {
        noteRule("rule and-skips-and");
        return become(And, {aSource.use(1), Operand::ofBits(root.def().type, uint64_t(b.number))});
      }
    }
    if (aSource.opcode == Or) {
      if (disjoint(known(b), known(aSource.use(1)))) {
        noteRule("rule and-skips-or");
        return become(And, {aSource.use(0), Operand::ofBits(root.def().type, uint64_t(b.number))});
      }
      if (disjoint(known(b), known(aSource.use(0)))) {
        noteRule("rule and-skips-or");
        return become(And, {aSource.use(1), Operand::ofBits(root.def().type, uint64_t(b.number))});
      }
    }
    if (aSource.opcode == Xor) {
      if (disjoint(known(b), known(aSource.use(1)))) {
        noteRule("rule and-skips-or");
        return become(And, {aSource.use(0), Operand::ofBits(root.def().type, uint64_t(b.number))});
      }
      if (disjoint(known(b), known(aSource.use(0)))) {
        noteRule("rule and-skips-or");
        return become(And, {aSource.use(1), Operand::ofBits(root.def().type, uint64_t(b.number))});
      }
    }
    if (aSource.opcode == SExt && hasOneUse(a) && (isLess(uint64_t(bitsOf(aSource.use(0).type)), uint64_t(32))) && fitsUnsigned(known(b), uint64_t(bitsOf(aSource.use(0).type)))) {
      noteRule("rule and-sext");
      Operand made0 = resize(root.def().type, aSource.use(0), false);
      return become(And, {made0, Operand::ofBits(root.def().type, uint64_t(b.number))});
    }
    if (aSource.opcode == AShr && aSource.use(1).isImmediate() && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type)))) && hasOneUse(a) && fitsUnsigned(known(b), (uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(aSource.use(1).number)))) {
      noteRule("rule and-ashr");
      Operand made0 = make(LShr, aSource.use(0), Operand::ofBits(Type::I32, uint64_t(aSource.use(1).number)));
      return become(And, {made0, Operand::ofBits(root.def().type, uint64_t(b.number))});
    }
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::Or>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  const Operand& b = root.use(1);
  const Instruction& bSource = sourceOf(b);
  if (a == b) {
    noteRule("rule or-self");
    return replaceWith(a);
  }
  if (subset(known(b), known(a))) {
    noteRule("rule or-subset");
    return replaceWith(a);
  }
  if (subset(known(a), known(b))) {
    noteRule("rule or-subset");
    return replaceWith(b);
  }
  if (b.isImmediate()) {
    if (aSource.opcode == Or && aSource.use(1).isImmediate()) {
      noteRule("rule or-or");
      return become(Or, {aSource.use(0), Operand::ofBits(root.def().type, (uint64_t(aSource.use(1).number) | uint64_t(b.number)))});
    }
    if (aSource.opcode == Xor && aSource.use(1).isImmediate() && disjoint(known(aSource.use(0)), known(b))) {
      noteRule("rule or-xor");
      return become(Xor, {aSource.use(0), Operand::ofBits(root.def().type, (uint64_t(aSource.use(1).number) | uint64_t(b.number)))});
    }
    if (aSource.opcode == And) {
      if (subset(Known::exactly(int64_t(~uint64_t(b.number))), known(aSource.use(1)))) {
        noteRule("rule or-skips-and");
        return become(Or, {aSource.use(0), Operand::ofBits(root.def().type, uint64_t(b.number))});
      }
      if (subset(Known::exactly(int64_t(~uint64_t(b.number))), known(aSource.use(0)))) {
        noteRule("rule or-skips-and");
        return become(Or, {aSource.use(1), Operand::ofBits(root.def().type, uint64_t(b.number))});
      }
    }
    if (aSource.opcode == Or) {
      if (subset(known(aSource.use(1)), known(b))) {
        noteRule("rule or-skips-or");
        return become(Or, {aSource.use(0), Operand::ofBits(root.def().type, uint64_t(b.number))});
      }
      if (subset(known(aSource.use(0)), known(b))) {
        noteRule("rule or-skips-or");
        return become(Or, {aSource.use(1), Operand::ofBits(root.def().type, uint64_t(b.number))});
      }
    }
    if (aSource.opcode == Xor) {
      if (subset(known(aSource.use(1)), known(b))) {
        noteRule("rule or-skips-or");
        return become(Or, {aSource.use(0), Operand::ofBits(root.def().type, uint64_t(b.number))});
      }
      if (subset(known(aSource.use(0)), known(b))) {
        noteRule("rule or-skips-or");
        return become(Or, {aSource.use(1), Operand::ofBits(root.def().type, uint64_t(b.number))});
      }
    }
  }
  if (aSource.opcode == Shl && aSource.use(1).isImmediate() && bSource.opcode == LShr && bSource.use(1).isImmediate() && aSource.use(0) == bSource.use(0) && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type)))) && (!isLess(uint64_t(bSource.use(1).number), uint64_t(0)) && isLess(uint64_t(bSource.use(1).number), uint64_t(bitsOf(b.type)))) && ((uint64_t(aSource.use(1).number) + uint64_t(bSource.use(1).number)) == uint64_t(bitsOf(aSource.use(0).type)))) {
    noteRule("rule rotate-constant");
    return become(RotateLeft, {aSource.use(0), Operand::ofBits(Type::I32, uint64_t(aSource.use(1).number))});
  }
  if (bSource.opcode == Shl && bSource.use(1).isImmediate() && aSource.opcode == LShr && aSource.use(1).isImmediate() && aSource.use(0) == bSource.use(0) && (!isLess(uint64_t(bSource.use(1).number), uint64_t(0)) && isLess(uint64_t(bSource.use(1).number), uint64_t(bitsOf(b.type)))) && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type)))) && ((uint64_t(bSource.use(1).number) + uint64_t(aSource.use(1).number)) == uint64_t(bitsOf(bSource.use(0).type)))) {
    noteRule("rule rotate-constant");
    return become(RotateLeft, {bSource.use(0), Operand::ofBits(Type::I32, uint64_t(bSource.use(1).number))});
  }
  if (aSource.opcode == Shl && bSource.opcode == LShr && sourceOf(bSource.use(1)).opcode == Sub && sourceOf(bSource.use(1)).use(0).isImmediate() && aSource.use(0) == bSource.use(0) && aSource.use(1) == sourceOf(bSource.use(1)).use(1) && (uint64_t(sourceOf(bSource.use(1)).use(0).number) == uint64_t(bitsOf(aSource.use(0).type)))) {
    noteRule("rule rotate-left");
    return become(RotateLeft, {aSource.use(0), aSource.use(1)});
  }
  if (bSource.opcode == Shl && aSource.opcode == LShr && sourceOf(aSource.use(1)).opcode == Sub && sourceOf(aSource.use(1)).use(0).isImmediate() && aSource.use(0) == bSource.use(0) && bSource.use(1) == sourceOf(aSource.use(1)).use(1) && (uint64_t(sourceOf(aSource.use(1)).use(0).number) == uint64_t(bitsOf(bSource.use(0).type)))) {
    noteRule("rule rotate-left");
    return become(RotateLeft, {bSource.use(0), bSource.use(1)});
  }
  if (aSource.opcode == Shl && sourceOf(aSource.use(1)).opcode == Sub && sourceOf(aSource.use(1)).use(0).isImmediate() && bSource.opcode == LShr && aSource.use(0) == bSource.use(0) && bSource.use(1) == sourceOf(aSource.use(1)).use(1) && (uint64_t(sourceOf(aSource.use(1)).use(0).number) == uint64_t(bitsOf(aSource.use(0).type)))) {
    noteRule("rule rotate-right");
    return become(RotateLeft, {aSource.use(0), aSource.use(1)});
  }
  if (bSource.opcode == Shl && sourceOf(bSource.use(1)).opcode == Sub && sourceOf(bSource.use(1)).use(0).isImmediate() && aSource.opcode == LShr && aSource.use(0) == bSource.use(0) && aSource.use(1) == sourceOf(bSource.use(1)).use(1) && (uint64_t(sourceOf(bSource.use(1)).use(0).number) == uint64_t(bitsOf(bSource.use(0).type)))) {
    noteRule("rule rotate-right");
    return become(RotateLeft, {bSource.use(0), bSource.use(1)});
  }
  if (aSource.opcode == Shl && bSource.opcode == LShr && sourceOf(bSource.use(1)).opcode == And && sourceOf(bSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(bSource.use(1)).use(0)).opcode == Neg && aSource.use(0) == bSource.use(0) && aSource.use(1) == sourceOf(sourceOf(bSource.use(1)).use(0)).use(0) && (uint64_t(sourceOf(bSource.use(1)).use(1).number) == (uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(1)))) {
    noteRule("rule rotate-left-neg");
    return become(RotateLeft, {aSource.use(0), aSource.use(1)});
  }
  if (bSource.opcode == Shl && aSource.opcode == LShr && sourceOf(aSource.use(1)).opcode == And && sourceOf(aSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(aSource.use(1)).use(0)).opcode == Neg && aSource.use(0) == bSource.use(0) && bSource.use(1) == sourceOf(sourceOf(aSource.use(1)).use(0)).use(0) && (uint64_t(sourceOf(aSource.use(1)).use(1).number) == (uint64_t(bitsOf(bSource.use(0).type)) - uint64_t(1)))) {
    noteRule("rule rotate-left-neg");
    return become(RotateLeft, {bSource.use(0), bSource.use(1)});
  }
  if (aSource.opcode == Shl && sourceOf(aSource.use(1)).opcode == And && sourceOf(aSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(aSource.use(1)).use(0)).opcode == Neg && bSource.opcode == LShr && aSource.use(0) == bSource.use(0) && bSource.use(1) == sourceOf(sourceOf(aSource.use(1)).use(0)).use(0) && (uint64_t(sourceOf(aSource.use(1)).use(1).number) == (uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(1)))) {
    noteRule("rule rotate-right-neg");
    return become(RotateLeft, {aSource.use(0), sourceOf(aSource.use(1)).use(0)});
  }
  if (bSource.opcode == Shl && sourceOf(bSource.use(1)).opcode == And && sourceOf(bSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(bSource.use(1)).use(0)).opcode == Neg && aSource.opcode == LShr && aSource.use(0) == bSource.use(0) && aSource.use(1) == sourceOf(sourceOf(bSource.use(1)).use(0)).use(0) && (uint64_t(sourceOf(bSource.use(1)).use(1).number) == (uint64_t(bitsOf(bSource.use(0).type)) - uint64_t(1)))) {
    noteRule("rule rotate-right-neg");
    return become(RotateLeft, {bSource.use(0), sourceOf(bSource.use(1)).use(0)});
  }
  if (aSource.opcode == Shl && bSource.opcode == LShr && sourceOf(bSource.use(1)).opcode == And && sourceOf(bSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(bSource.use(1)).use(0)).opcode == Sub && sourceOf(sourceOf(bSource.use(1)).use(0)).use(0).isImmediate() && aSource.use(0) == bSource.use(0) && aSource.use(1) == sourceOf(sourceOf(bSource.use(1)).use(0)).use(1) && (uint64_t(sourceOf(sourceOf(bSource.use(1)).use(0)).use(0).number) == uint64_t(bitsOf(aSource.use(0).type))) && (uint64_t(sourceOf(bSource.use(1)).use(1).number) == (uint64_t(sourceOf(sourceOf(bSource.use(1)).use(0)).use(0).number) - uint64_t(1)))) {
    noteRule("rule rotate-left-sub");
    return become(RotateLeft, {aSource.use(0), aSource.use(1)});
  }
  if (bSource.opcode == Shl && aSource.opcode == LShr && sourceOf(aSource.use(1)).opcode == And && sourceOf(aSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(aSource.use(1)).use(0)).opcode == Sub && sourceOf(sourceOf(aSource.use(1)).use(0)).use(0).isImmediate() && aSource.use(0) == bSource.use(0) && bSource.use(1) == sourceOf(sourceOf(aSource.use(1)).use(0)).use(1) && (uint64_t(sourceOf(sourceOf(aSource.use(1)).use(0)).use(0).number) == uint64_t(bitsOf(bSource.use(0).type))) && (uint64_t(sourceOf(aSource.use(1)).use(1).number) == (uint64_t(sourceOf(sourceOf(aSource.use(1)).use(0)).use(0).number) - uint64_t(1)))) {
    noteRule("rule rotate-left-sub");
    return become(RotateLeft, {bSource.use(0), bSource.use(1)});
  }
  if (aSource.opcode == Shl && sourceOf(aSource.use(1)).opcode == And && sourceOf(aSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(aSource.use(1)).use(0)).opcode == Sub && sourceOf(sourceOf(aSource.use(1)).use(0)).use(0).isImmediate() && bSource.opcode == LShr && aSource.use(0) == bSource.use(0) && bSource.use(1) == sourceOf(sourceOf(aSource.use(1)).use(0)).use(1) && (uint64_t(sourceOf(sourceOf(aSource.use(1)).use(0)).use(0).number) == uint64_t(bitsOf(aSource.use(0).type))) && (uint64_t(sourceOf(aSource.use(1)).use(1).number) == (uint64_t(sourceOf(sourceOf(aSource.use(1)).use(0)).use(0).number) - uint64_t(1)))) {
    noteRule("rule rotate-right-sub");
    return become(RotateLeft, {aSource.use(0), sourceOf(aSource.use(1)).use(0)});
  }
  if (bSource.opcode == Shl && sourceOf(bSource.use(1)).opcode == And && sourceOf(bSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(bSource.use(1)).use(0)).opcode == Sub && sourceOf(sourceOf(bSource.use(1)).use(0)).use(0).isImmediate() && aSource.opcode == LShr && aSource.use(0) == bSource.use(0) && aSource.use(1) == sourceOf(sourceOf(bSource.use(1)).use(0)).use(1) && (uint64_t(sourceOf(sourceOf(bSource.use(1)).use(0)).use(0).number) == uint64_t(bitsOf(bSource.use(0).type))) && (uint64_t(sourceOf(bSource.use(1)).use(1).number) == (uint64_t(sourceOf(sourceOf(bSource.use(1)).use(0)).use(0).number) - uint64_t(1)))) {
    noteRule("rule rotate-right-sub");
    return become(RotateLeft, {bSource.use(0), sourceOf(bSource.use(1)).use(0)});
  }
  if (aSource.opcode == Shl && sourceOf(aSource.use(1)).opcode == And && sourceOf(aSource.use(1)).use(1).isImmediate() && bSource.opcode == LShr && sourceOf(bSource.use(1)).opcode == And && sourceOf(bSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(bSource.use(1)).use(0)).opcode == Neg && aSource.use(0) == bSource.use(0) && sourceOf(aSource.use(1)).use(1) == sourceOf(bSource.use(1)).use(1) && sourceOf(aSource.use(1)).use(0) == sourceOf(sourceOf(bSource.use(1)).use(0)).use(0) && (uint64_t(sourceOf(aSource.use(1)).use(1).number) == (uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(1)))) {
    noteRule("rule rotate-left-masked-neg");
    return become(RotateLeft, {aSource.use(0), sourceOf(aSource.use(1)).use(0)});
  }
  if (bSource.opcode == Shl && sourceOf(bSource.use(1)).opcode == And && sourceOf(bSource.use(1)).use(1).isImmediate() && aSource.opcode == LShr && sourceOf(aSource.use(1)).opcode == And && sourceOf(aSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(aSource.use(1)).use(0)).opcode == Neg && aSource.use(0) == bSource.use(0) && sourceOf(aSource.use(1)).use(1) == sourceOf(bSource.use(1)).use(1) && sourceOf(bSource.use(1)).use(0) == sourceOf(sourceOf(aSource.use(1)).use(0)).use(0) && (uint64_t(sourceOf(bSource.use(1)).use(1).number) == (uint64_t(bitsOf(bSource.use(0).type)) - uint64_t(1)))) {
    noteRule("rule rotate-left-masked-neg");
    return become(RotateLeft, {bSource.use(0), sourceOf(bSource.use(1)).use(0)});
  }
  if (aSource.opcode == Shl && sourceOf(aSource.use(1)).opcode == And && sourceOf(aSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(aSource.use(1)).use(0)).opcode == Neg && bSource.opcode == LShr && sourceOf(bSource.use(1)).opcode == And && sourceOf(bSource.use(1)).use(1).isImmediate() && aSource.use(0) == bSource.use(0) && sourceOf(aSource.use(1)).use(1) == sourceOf(bSource.use(1)).use(1) && sourceOf(bSource.use(1)).use(0) == sourceOf(sourceOf(aSource.use(1)).use(0)).use(0) && (uint64_t(sourceOf(aSource.use(1)).use(1).number) == (uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(1)))) {
    noteRule("rule rotate-right-masked-neg");
    Operand made0 = make(Neg, sourceOf(sourceOf(aSource.use(1)).use(0)).use(0));
    return become(RotateLeft, {aSource.use(0), made0});
  }
  if (bSource.opcode == Shl && sourceOf(bSource.use(1)).opcode == And && sourceOf(bSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(bSource.use(1)).use(0)).opcode == Neg && aSource.opcode == LShr && sourceOf(aSource.use(1)).opcode == And && sourceOf(aSource.use(1)).use(1).isImmediate() && aSource.use(0) == bSource.use(0) && sourceOf(aSource.use(1)).use(1) == sourceOf(bSource.use(1)).use(1) && sourceOf(aSource.use(1)).use(0) == sourceOf(sourceOf(bSource.use(1)).use(0)).use(0) && (uint64_t(sourceOf(bSource.use(1)).use(1).number) == (uint64_t(bitsOf(bSource.use(0).type)) - uint64_t(1)))) {
    noteRule("rule rotate-right-masked-neg");
    Operand made0 = make(Neg, sourceOf(sourceOf(bSource.use(1)).use(0)).use(0));
    return become(RotateLeft, {bSource.use(0), made0});
  }
  if (aSource.opcode == Shl && sourceOf(aSource.use(1)).opcode == And && sourceOf(aSource.use(1)).use(1).isImmediate() && bSource.opcode == LShr && sourceOf(bSource.use(1)).opcode == And && sourceOf(bSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(bSource.use(1)).use(0)).opcode == Sub && sourceOf(sourceOf(bSource.use(1)).use(0)).use(0).isImmediate() && aSource.use(0) == bSource.use(0) && sourceOf(aSource.use(1)).use(1) == sourceOf(bSource.use(1)).use(1) && sourceOf(aSource.use(1)).use(0) == sourceOf(sourceOf(bSource.use(1)).use(0)).use(1) && (uint64_t(sourceOf(sourceOf(bSource.use(1)).use(0)).use(0).number) == uint64_t(bitsOf(aSource.use(0).type))) && (uint64_t(sourceOf(aSource.use(1)).use(1).number) == (uint64_t(sourceOf(sourceOf(bSource.use(1)).use(0)).use(0).number) - uint64_t(1)))) {
    noteRule("rule rotate-left-masked-sub");
    return become(RotateLeft, {aSource.use(0), sourceOf(aSource.use(1)).use(0)});
  }
  if (bSource.opcode == Shl && sourceOf(bSource.use(1)).opcode == And && sourceOf(bSource.use(1)).use(1).isImmediate() && aSource.opcode == LShr && sourceOf(aSource.use(1)).opcode == And && sourceOf(aSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(aSource.use(1)).use(0)).opcode == Sub && sourceOf(sourceOf(aSource.use(1)).use(0)).use(0).isImmediate() && aSource.use(0) == bSource.use(0) && sourceOf(aSource.use(1)).use(1) == sourceOf(bSource.use(1)).use(1) && sourceOf(bSource.use(1)).use(0) == sourceOf(sourceOf(aSource.use(1)).use(0)).use(1) && (uint64_t(sourceOf(sourceOf(aSource.use(1)).use(0)).use(0).number) == uint64_t(bitsOf(bSource.use(0).type))) && (uint64_t(sourceOf(bSource.use(1)).use(1).number) == (uint64_t(sourceOf(sourceOf(aSource.use(1)).use(0)).use(0).number) - uint64_t(1)))) {
    noteRule("rule rotate-left-masked-sub");
    return become(RotateLeft, {bSource.use(0), sourceOf(bSource.use(1)).use(0)});
  }
  if (aSource.opcode == Shl && sourceOf(aSource.use(1)).opcode == And && sourceOf(aSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(aSource.use(1)).use(0)).opcode == Sub && sourceOf(sourceOf(aSource.use(1)).use(0)).use(0).isImmediate() && bSource.opcode == LShr && sourceOf(bSource.use(1)).opcode == And && sourceOf(bSource.use(1)).use(1).isImmediate() && aSource.use(0) == bSource.use(0) && sourceOf(aSource.use(1)).use(1) == sourceOf(bSource.use(1)).use(1) && sourceOf(bSource.use(1)).use(0) == sourceOf(sourceOf(aSource.use(1)).use(0)).use(1) && (uint64_t(sourceOf(sourceOf(aSource.use(1)).use(0)).use(0).number) == uint64_t(bitsOf(aSource.use(0).type))) && (uint64_t(sourceOf(aSource.use(1)).use(1).number) == (uint64_t(sourceOf(sourceOf(aSource.use(1)).use(0)).use(0).number) - uint64_t(1)))) {
    noteRule("rule rotate-right-masked-sub");
    Operand made0 = make(Neg, sourceOf(sourceOf(aSource.use(1)).use(0)).use(1));
    return become(RotateLeft, {aSource.use(0), made0});
  }
  if (bSource.opcode == Shl && sourceOf(bSource.use(1)).opcode == And && sourceOf(bSource.use(1)).use(1).isImmediate() && sourceOf(sourceOf(bSource.use(1)).use(0)).opcode == Sub && sourceOf(sourceOf(bSource.use(1)).use(0)).use(0).isImmediate() && aSource.opcode == LShr && sourceOf(aSource.use(1)).opcode == And && sourceOf(aSource.use(1)).use(1).isImmediate() && aSource.use(0) == bSource.use(0) && sourceOf(aSource.use(1)).use(1) == sourceOf(bSource.use(1)).use(1) && sourceOf(aSource.use(1)).use(0) == sourceOf(sourceOf(bSource.use(1)).use(0)).use(1) && (uint64_t(sourceOf(sourceOf(bSource.use(1)).use(0)).use(0).number) == uint64_t(bitsOf(bSource.use(0).type))) && (uint64_t(sourceOf(bSource.use(1)).use(1).number) == (uint64_t(sourceOf(sourceOf(bSource.use(1)).use(0)).use(0).number) - uint64_t(1)))) {
    noteRule("rule rotate-right-masked-sub");
    Operand made0 = make(Neg, sourceOf(sourceOf(bSource.use(1)).use(0)).use(1));
    return become(RotateLeft, {bSource.use(0), made0});
  }
  if (aSource.opcode == And) {
    if (bSource.opcode == And) {
      if (aSource.use(0) == bSource.use(0) && hasOneUse(a) && hasOneUse(b)) {
        noteRule("rule common-mask");
        Operand made0 = make(Or, aSource.use(1), bSource.use(1));
        return become(And, {made0, aSource.use(0)});
      }
      if (aSource.use(0) == bSource.use(1) && hasOneUse(a) && hasOneUse(b)) {
        noteRule("rule common-mask");
        Operand made0 = make(Or, aSource.use(1), bSource.use(0));
        return become(And, {made0, aSource.use(0)});
      }
      if (aSource.use(1) == bSource.use(0) && hasOneUse(a) && hasOneUse(b)) {
        noteRule("rule common-mask");
        Operand made0 = make(Or, aSource.use(0), bSource.use(1));
        return become(And, {made0, aSource.use(1)});
      }
      if (aSource.use(1) == bSource.use(1) && hasOneUse(a) && hasOneUse(b)) {
        noteRule("rule common-mask");
        Operand made0 = make(Or, aSource.use(0), bSource.use(0));
        return become(And, {made0, aSource.use(1)});
      }
      if (sourceOf(bSource.use(0)).opcode == Not && aSource.use(0) == sourceOf(bSource.use(0)).use(0) && hasOneUse(a) && hasOneUse(b) && isStable(bSource.use(1))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, aSource.use(1), bSource.use(1));
        Operand made1 = make(And, made0, aSource.use(0));
        return become(Xor, {made1, bSource.use(1)});
      }
      if (sourceOf(bSource.use(1)).opcode == Not && aSource.use(0) == sourceOf(bSource.use(1)).use(0) && hasOneUse(a) && hasOneUse(b) && isStable(bSource.use(0))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, aSource.use(1), bSource.use(0));
        Operand made1 = make(And, made0, aSource.use(0));
        return become(Xor, {made1, bSource.use(0)});
      }
      if (sourceOf(bSource.use(0)).opcode == Not && aSource.use(1) == sourceOf(bSource.use(0)).use(0) && hasOneUse(a) && hasOneUse(b) && isStable(bSource.use(1))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, aSource.use(0), bSource.use(1));
        Operand made1 = make(And, made0, aSource.use(1));
        return become(Xor, {made1, bSource.use(1)});
      }
      if (sourceOf(bSource.use(1)).opcode == Not && aSource.use(1) == sourceOf(bSource.use(1)).use(0) && hasOneUse(a) && hasOneUse(b) && isStable(bSource.use(0))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, aSource.use(0), bSource.use(0));
        Operand made1 = make(And, made0, aSource.use(1));
        return become(Xor, {made1, bSource.use(0)});
      }
    }
  }
  if (bSource.opcode == And) {
    if (aSource.opcode == And) {
      if (sourceOf(aSource.use(0)).opcode == Not && bSource.use(0) == sourceOf(aSource.use(0)).use(0) && hasOneUse(b) && hasOneUse(a) && isStable(aSource.use(1))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, bSource.use(1), aSource.use(1));
        Operand made1 = make(And, made0, bSource.use(0));
        return become(Xor, {made1, aSource.use(1)});
      }
      if (sourceOf(aSource.use(1)).opcode == Not && bSource.use(0) == sourceOf(aSource.use(1)).use(0) && hasOneUse(b) && hasOneUse(a) && isStable(aSource.use(0))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, bSource.use(1), aSource.use(0));
        Operand made1 = make(And, made0, bSource.use(0));
        return become(Xor, {made1, aSource.use(0)});
      }
      if (sourceOf(aSource.use(0)).opcode == Not && bSource.use(1) == sourceOf(aSource.use(0)).use(0) && hasOneUse(b) && hasOneUse(a) && isStable(aSource.use(1))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, bSource.use(0), aSource.use(1));
        Operand made1 = make(And, made0, bSource.use(1));
        return become(Xor, {made1, aSource.use(1)});
      }
      if (sourceOf(aSource.use(1)).opcode == Not && bSource.use(1) == sourceOf(aSource.use(1)).use(0) && hasOneUse(b) && hasOneUse(a) && isStable(aSource.use(0))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, bSource.use(0), aSource.use(0));
        Operand made1 = make(And, made0, bSource.use(1));
        return become(Xor, {made1, aSource.use(0)});
      }
    }
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::Xor>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  const Operand& b = root.use(1);
  const Instruction& bSource = sourceOf(b);
  if (a == b) {
    noteRule("rule xor-self");
    return replaceWith(Operand::ofBits(root.def().type, uint64_t(0)));
  }
  if (b.isImmediate()) {
    if (b.number == 0) {
      noteRule("rule xor-zero");
      return replaceWith(a);
    }
    if (b.number == -1) {
      noteRule("rule xor-ones");
      return become(Not, {a});
    }
    if (b.number == 1 && aSource.opcode == Compare && hasOneUse(a)) {
      noteRule("rule xor-cmp");
      root.condition = negated(aSource.condition);
      return become(Compare, {aSource.use(0), aSource.use(1)});
    }
    if (aSource.opcode == Xor && aSource.use(1).isImmediate()) {
      noteRule("rule xor-xor");
      return become(Xor, {aSource.use(0), Operand::ofBits(root.def().type, (uint64_t(aSource.use(1).number) ^ uint64_t(b.number)))});
    }
  }
  if (aSource.opcode == Xor) {
    if (aSource.use(0) == b) {
      noteRule("rule xor-cancels");
      return replaceWith(aSource.use(1));
    }
    if (aSource.use(1) == b) {
      noteRule("rule xor-cancels");
      return replaceWith(aSource.use(0));
    }
  }
  if (bSource.opcode == Xor) {
    if (a == bSource.use(0)) {
      noteRule("rule xor-cancels");
      return replaceWith(bSource.use(1));
    }
    if (a == bSource.use(1)) {
      noteRule("rule xor-cancels");
      return replaceWith(bSource.use(0));
    }
  }
  if (aSource.opcode == Shl && aSource.use(1).isImmediate() && bSource.opcode == LShr && bSource.use(1).isImmediate() && aSource.use(0) == bSource.use(0) && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type)))) && (!isLess(uint64_t(bSource.use(1).number), uint64_t(0)) && isLess(uint64_t(bSource.use(1).number), uint64_t(bitsOf(b.type)))) && ((uint64_t(aSource.use(1).number) + uint64_t(bSource.use(1).number)) == uint64_t(bitsOf(aSource.use(0).type)))) {
    noteRule("rule rotate-constant");
    return become(RotateLeft, {aSource.use(0), Operand::ofBits(Type::I32, uint64_t(aSource.use(1).number))});
  }
  if (bSource.opcode == Shl && bSource.use(1).isImmediate() && aSource.opcode == LShr && aSource.use(1).isImmediate() && aSource.use(0) == bSource.use(0) && (!isLess(uint64_t(bSource.use(1).number), uint64_t(0)) && isLess(uint64_t(bSource.use(1).number), uint64_t(bitsOf(b.type)))) && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type)))) && ((uint64_t(bSource.use(1).number) + uint64_t(aSource.use(1).number)) == uint64_t(bitsOf(bSource.use(0).type)))) {
    noteRule("rule rotate-constant");
    return become(RotateLeft, {bSource.use(0), Operand::ofBits(Type::I32, uint64_t(bSource.use(1).number))});
  }
  if (aSource.opcode == Shl && bSource.opcode == LShr && sourceOf(bSource.use(1)).opcode == Sub && sourceOf(bSource.use(1)).use(0).isImmediate() && aSource.use(0) == bSource.use(0) && aSource.use(1) == sourceOf(bSource.use(1)).use(1) && (uint64_t(sourceOf(bSource.use(1)).use(0).number) == uint64_t(bitsOf(aSource.use(0).type)))) {
    noteRule("rule rotate-left");
    return become(RotateLeft, {aSource.use(0), aSource.use(1)});
  }
  if (bSource.opcode == Shl && aSource.opcode == LShr && sourceOf(aSource.use(1)).opcode == Sub && sourceOf(aSource.use(1)).use(0).isImmediate() && aSource.use(0) == bSource.use(0) && bSource.use(1) == sourceOf(aSource.use(1)).use(1) && (uint64_t(sourceOf(aSource.use(1)).use(0).number) == uint64_t(bitsOf(bSource.use(0).type)))) {
    noteRule("rule rotate-left");
    return become(RotateLeft, {bSource.use(0), bSource.use(1)});
  }
  if (aSource.opcode == Shl && sourceOf(aSource.use(1)).opcode == Sub && sourceOf(aSource.use(1)).use(0).isImmediate() && bSource.opcode == LShr && aSource.use(0) == bSource.use(0) && bSource.use(1) == sourceOf(aSource.use(1)).use(1) && (uint64_t(sourceOf(aSource.use(1)).use(0).number) == uint64_t(bitsOf(aSource.use(0).type)))) {
    noteRule("rule rotate-right");
    return become(RotateLeft, {aSource.use(0), aSource.use(1)});
  }
  if (bSource.opcode == Shl && sourceOf(bSource.use(1)).opcode == Sub && sourceOf(bSource.use(1)).use(0).isImmediate() && aSource.opcode == LShr && aSource.use(0) == bSource.use(0) && aSource.use(1) == sourceOf(bSource.use(1)).use(1) && (uint64_t(sourceOf(bSource.use(1)).use(0).number) == uint64_t(bitsOf(bSource.use(0).type)))) {
    noteRule("rule rotate-right");
    return become(RotateLeft, {bSource.use(0), bSource.use(1)});
  }
  if (aSource.opcode == And) {
    if (bSource.opcode == And) {
      if (aSource.use(0) == bSource.use(0) && hasOneUse(a) && hasOneUse(b)) {
        noteRule("rule common-mask");
        Operand made0 = make(Xor, aSource.use(1), bSource.use(1));
        return become(And, {made0, aSource.use(0)});
      }
      if (aSource.use(0) == bSource.use(1) && hasOneUse(a) && hasOneUse(b)) {
        noteRule("rule common-mask");
        Operand made0 = make(Xor, aSource.use(1), bSource.use(0));
        return become(And, {made0, aSource.use(0)});
      }
      if (aSource.use(1) == bSource.use(0) && hasOneUse(a) && hasOneUse(b)) {
        noteRule("rule common-mask");
        Operand made0 = make(Xor, aSource.use(0), bSource.use(1));
        return become(And, {made0, aSource.use(1)});
      }
      if (aSource.use(1) == bSource.use(1) && hasOneUse(a) && hasOneUse(b)) {
        noteRule("rule common-mask");
        Operand made0 = make(Xor, aSource.use(0), bSource.use(0));
        return become(And, {made0, aSource.use(1)});
      }
      if (sourceOf(bSource.use(0)).opcode == Not && aSource.use(0) == sourceOf(bSource.use(0)).use(0) && hasOneUse(a) && hasOneUse(b) && isStable(bSource.use(1))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, aSource.use(1), bSource.use(1));
        Operand made1 = make(And, made0, aSource.use(0));
        return become(Xor, {made1, bSource.use(1)});
      }
      if (sourceOf(bSource.use(1)).opcode == Not && aSource.use(0) == sourceOf(bSource.use(1)).use(0) && hasOneUse(a) && hasOneUse(b) && isStable(bSource.use(0))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, aSource.use(1), bSource.use(0));
        Operand made1 = make(And, made0, aSource.use(0));
        return become(Xor, {made1, bSource.use(0)});
      }
      if (sourceOf(bSource.use(0)).opcode == Not && aSource.use(1) == sourceOf(bSource.use(0)).use(0) && hasOneUse(a) && hasOneUse(b) && isStable(bSource.use(1))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, aSource.use(0), bSource.use(1));
        Operand made1 = make(And, made0, aSource.use(1));
        return become(Xor, {made1, bSource.use(1)});
      }
      if (sourceOf(bSource.use(1)).opcode == Not && aSource.use(1) == sourceOf(bSource.use(1)).use(0) && hasOneUse(a) && hasOneUse(b) && isStable(bSource.use(0))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, aSource.use(0), bSource.use(0));
        Operand made1 = make(And, made0, aSource.use(1));
        return become(Xor, {made1, bSource.use(0)});
      }
    }
  }
  if (bSource.opcode == And) {
    if (aSource.opcode == And) {
      if (sourceOf(aSource.use(0)).opcode == Not && bSource.use(0) == sourceOf(aSource.use(0)).use(0) && hasOneUse(b) && hasOneUse(a) && isStable(aSource.use(1))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, bSource.use(1), aSource.use(1));
        Operand made1 = make(And, made0, bSource.use(0));
        return become(Xor, {made1, aSource.use(1)});
      }
      if (sourceOf(aSource.use(1)).opcode == Not && bSource.use(0) == sourceOf(aSource.use(1)).use(0) && hasOneUse(b) && hasOneUse(a) && isStable(aSource.use(0))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, bSource.use(1), aSource.use(0));
        Operand made1 = make(And, made0, bSource.use(0));
        return become(Xor, {made1, aSource.use(0)});
      }
      if (sourceOf(aSource.use(0)).opcode == Not && bSource.use(1) == sourceOf(aSource.use(0)).use(0) && hasOneUse(b) && hasOneUse(a) && isStable(aSource.use(1))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, bSource.use(0), aSource.use(1));
        Operand made1 = make(And, made0, bSource.use(1));
        return become(Xor, {made1, aSource.use(1)});
      }
      if (sourceOf(aSource.use(1)).opcode == Not && bSource.use(1) == sourceOf(aSource.use(1)).use(0) && hasOneUse(b) && hasOneUse(a) && isStable(aSource.use(0))) {
        noteRule("rule masked-merge");
        Operand made0 = make(Xor, bSource.use(0), aSource.use(0));
        Operand made1 = make(And, made0, bSource.use(1));
        return become(Xor, {made1, aSource.use(0)});
      }
    }
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::Not>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  if (aSource.opcode == Not) {
    noteRule("rule not-not");
    return replaceWith(aSource.use(0));
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::ByteSwap>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  if (aSource.opcode == ByteSwap) {
    noteRule("rule bswap-bswap");
    return replaceWith(aSource.use(0));
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::RotateLeft>(Instruction& root) {
  const Operand& a = root.use(0);
  const Operand& b = root.use(1);
  const Instruction& bSource = sourceOf(b);
  if (bSource.opcode == And && bSource.use(1).isImmediate() && subset(Known::exactly(int64_t((uint64_t(bitsOf(a.type)) - uint64_t(1)))), known(bSource.use(1)))) {
    noteRule("rule rotl-mask");
    return become(RotateLeft, {a, bSource.use(0)});
  }
  if (b.isImmediate()) {
    if (((uint64_t(b.number) & (uint64_t(bitsOf(a.type)) - uint64_t(1))) == uint64_t(0))) {
      noteRule("rule rotl-whole-turns");
      return replaceWith(a);
    }
    if (((uint64_t(bitsOf(b.type)) != uint64_t(32)) || !((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(a.type))))))) {
      noteRule("rule rotl-count");
      return become(RotateLeft, {a, Operand::ofBits(Type::I32, (uint64_t(b.number) & (uint64_t(bitsOf(a.type)) - uint64_t(1))))});
    }
  }
  if (a.isImmediate() && a.number == 0) {
    noteRule("rule shift-of-zero");
    return replaceWith(Operand::ofBits(root.def().type, uint64_t(0)));
  }
  if (bSource.opcode == SExt && bSource.use(0).type == Type::I32) {
    noteRule("rule shift-extended");
    return become(RotateLeft, {a, bSource.use(0)});
  }
  if (bSource.opcode == ZExt && bSource.use(0).type == Type::I32) {
    noteRule("rule shift-extended");
    return become(RotateLeft, {a, bSource.use(0)});
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::Shl>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  const Operand& b = root.use(1);
  const Instruction& bSource = sourceOf(b);
  if (a.isImmediate() && a.number == 0) {
    noteRule("rule shift-of-zero");
    return replaceWith(Operand::ofBits(root.def().type, uint64_t(0)));
  }
  if (bSource.opcode == SExt && bSource.use(0).type == Type::I32) {
    noteRule("rule shift-extended");
    return become(Shl, {a, bSource.use(0)}, root.flags & kNoWrap);
  }
  if (bSource.opcode == ZExt && bSource.use(0).type == Type::I32) {
    noteRule("rule shift-extended");
    return become(Shl, {a, bSource.use(0)}, root.flags & kNoWrap);
  }
  if (b.isImmediate()) {
    if (b.number == 0) {
      noteRule("rule shift-by-zero");
      return replaceWith(a);
    }
    if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type)))) && (uint64_t(bitsOf(b.type)) != uint64_t(32))) {
      noteRule("rule shift-count");
      return become(Shl, {a, Operand::ofBits(Type::I32, uint64_t(b.number))}, root.flags & kNoWrap);
    }
    if (aSource.opcode == And) {
      if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type))))) {
        if (subset(Known::exactly(int64_t(lowBits((uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(b.number))))), known(aSource.use(1)))) {
          noteRule("rule shl-skips-and");
          return become(Shl, {aSource.use(0), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
        if (subset(Known::exactly(int64_t(lowBits((uint64_t(bitsOf(aSource.use(1).type)) - uint64_t(b.number))))), known(aSource.use(0)))) {
          noteRule("rule shl-skips-and");
          return become(Shl, {aSource.use(1), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
      }
    }
    if (aSource.opcode == Or) {
      if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type))))) {
        if (disjoint(Known::exactly(int64_t(lowBits((uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(b.number))))), known(aSource.use(1)))) {
          noteRule("rule shl-skips-or");
          return become(Shl, {aSource.use(0), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
        if (disjoint(Known::exactly(int64_t(lowBits((uint64_t(bitsOf(aSource.use(1).type)) - uint64_t(b.number))))), known(aSource.use(0)))) {
          noteRule("rule shl-skips-or");
          return become(Shl, {aSource.use(1), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
      }
    }
    if (aSource.opcode == Xor) {
      if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type))))) {
        if (disjoint(Known::exactly(int64_t(lowBits((uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(b.number))))), known(aSource.use(1)))) {
          noteRule("rule shl-skips-or");
          return become(Shl, {aSource.use(0), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
        if (disjoint(Known::exactly(int64_t(lowBits((uint64_t(bitsOf(aSource.use(1).type)) - uint64_t(b.number))))), known(aSource.use(0)))) {
          noteRule("rule shl-skips-or");
          return become(Shl, {aSource.use(1), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
      }
    }
    if (aSource.opcode == Shl) {
      if (aSource.use(1).isImmediate()) {
        if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type))))) {
          if ((!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type))))) {
            if ((!isLess((uint64_t(aSource.use(1).number) + uint64_t(b.number)), uint64_t(bitsOf(aSource.use(0).type))))) {
              noteRule("rule shl-shl-out");
              return replaceWith(Operand::ofBits(root.def().type, uint64_t(0)));
            }
            if (hasOneUse(a) && (isLess((uint64_t(aSource.use(1).number) + uint64_t(b.number)), uint64_t(bitsOf(aSource.use(0).type))))) {
              noteRule("rule shl-shl");
              return become(Shl, {aSource.use(0), Operand::ofBits(Type::I32, (uint64_t(aSource.use(1).number) + uint64_t(b.number)))});
            }
          }
        }
      }
    }
    if (aSource.opcode == Mul && aSource.use(1).isImmediate() && root.def().type == Type::I64 && (!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type)))) && hasOneUse(a) && !(forMachine())) {
      noteRule("rule shl-mul");
      return become(Mul, {aSource.use(0), Operand::ofBits(Type::I64, (uint64_t(aSource.use(1).number) << (uint64_t(b.number) & 63)))});
    }
    if (aSource.opcode == Xor && aSource.use(1).isImmediate() && (!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type)))) && hasOneUse(a) && forMachine()) {
      noteRule("rule shl-xor");
      Operand made0 = make(Shl, aSource.use(0), Operand::ofBits(Type::I32, uint64_t(b.number)));
      return become(Xor, {made0, Operand::ofBits(root.def().type, (uint64_t(aSource.use(1).number) << (uint64_t(b.number) & 63)))});
    }
    if (aSource.opcode == LShr && aSource.use(1).isImmediate() && aSource.use(1) == b && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type)))) && hasOneUse(a)) {
      noteRule("rule shl-shr");
      return become(And, {aSource.use(0), Operand::ofBits(root.def().type, ~lowBits(uint64_t(aSource.use(1).number)))});
    }
    if (aSource.opcode == AShr && aSource.use(1).isImmediate() && aSource.use(1) == b && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type)))) && hasOneUse(a)) {
      noteRule("rule shl-shr");
      return become(And, {aSource.use(0), Operand::ofBits(root.def().type, ~lowBits(uint64_t(aSource.use(1).number)))});
    }
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::LShr>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  const Operand& b = root.use(1);
  const Instruction& bSource = sourceOf(b);
  if (a.isImmediate() && a.number == 0) {
    noteRule("rule shift-of-zero");
    return replaceWith(Operand::ofBits(root.def().type, uint64_t(0)));
  }
  if (bSource.opcode == SExt && bSource.use(0).type == Type::I32) {
    noteRule("rule shift-extended");
    return become(LShr, {a, bSource.use(0)});
  }
  if (bSource.opcode == ZExt && bSource.use(0).type == Type::I32) {
    noteRule("rule shift-extended");
    return become(LShr, {a, bSource.use(0)});
  }
  if (b.isImmediate()) {
    if (b.number == 0) {
      noteRule("rule shift-by-zero");
      return replaceWith(a);
    }
    if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type)))) && (uint64_t(bitsOf(b.type)) != uint64_t(32))) {
      noteRule("rule shift-count");
      return become(LShr, {a, Operand::ofBits(Type::I32, uint64_t(b.number))});
    }
    if (aSource.opcode == And) {
      if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type))))) {
        if (subset(Known::exactly(int64_t(~lowBits(uint64_t(b.number)))), known(aSource.use(1)))) {
          noteRule("rule shr-skips-and");
          return become(LShr, {aSource.use(0), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
        if (subset(Known::exactly(int64_t(~lowBits(uint64_t(b.number)))), known(aSource.use(0)))) {
          noteRule("rule shr-skips-and");
          return become(LShr, {aSource.use(1), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
      }
    }
    if (aSource.opcode == Or) {
      if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type))))) {
        if (disjoint(Known::exactly(int64_t(~lowBits(uint64_t(b.number)))), known(aSource.use(1)))) {
          noteRule("rule shr-skips-or");
          return become(LShr, {aSource.use(0), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
        if (disjoint(Known::exactly(int64_t(~lowBits(uint64_t(b.number)))), known(aSource.use(0)))) {
          noteRule("rule shr-skips-or");
          return become(LShr, {aSource.use(1), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
      }
    }
    if (aSource.opcode == Xor) {
      if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type))))) {
        if (disjoint(Known::exactly(int64_t(~lowBits(uint64_t(b.number)))), known(aSource.use(1)))) {
          noteRule("rule shr-skips-or");
          return become(LShr, {aSource.use(0), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
        if (disjoint(Known::exactly(int64_t(~lowBits(uint64_t(b.number)))), known(aSource.use(0)))) {
          noteRule("rule shr-skips-or");
          return become(LShr, {aSource.use(1), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
      }
    }
    if (aSource.opcode == LShr) {
      if (aSource.use(1).isImmediate()) {
        if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type))))) {
          if ((!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type))))) {
            if ((!isLess((uint64_t(aSource.use(1).number) + uint64_t(b.number)), uint64_t(bitsOf(aSource.use(0).type))))) {
              noteRule("rule lshr-lshr-out");
              return replaceWith(Operand::ofBits(root.def().type, uint64_t(0)));
            }
            if ((isLess((uint64_t(aSource.use(1).number) + uint64_t(b.number)), uint64_t(bitsOf(aSource.use(0).type))))) {
              noteRule("rule lshr-lshr");
              return become(LShr, {aSource.use(0), Operand::ofBits(Type::I32, (uint64_t(aSource.use(1).number) + uint64_t(b.number)))});
            }
          }
        }
      }
    }
    if (aSource.opcode == Xor && aSource.use(1).isImmediate() && (!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type)))) && hasOneUse(a) && forMachine()) {
      noteRule("rule lshr-xor");
      Operand made0 = make(LShr, aSource.use(0), Operand::ofBits(Type::I32, uint64_t(b.number)));
      Operand made1 = make(LShr, Operand::ofBits(root.def().type, uint64_t(aSource.use(1).number)), Operand::ofBits(Type::I32, uint64_t(b.number)));
      return become(Xor, {made0, made1});
    }
    if (aSource.opcode == Shl && aSource.use(1).isImmediate() && aSource.use(1) == b && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type))))) {
      noteRule("rule lshr-shl");
      return become(And, {aSource.use(0), Operand::ofBits(root.def().type, lowBits((uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(aSource.use(1).number))))});
    }
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::AShr>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  const Operand& b = root.use(1);
  const Instruction& bSource = sourceOf(b);
  if (a.isImmediate()) {
    if (a.number == 0) {
      noteRule("rule shift-of-zero");
      return replaceWith(Operand::ofBits(root.def().type, uint64_t(0)));
    }
    if (a.number == -1) {
      noteRule("rule ashr-ones");
      return replaceWith(Operand::ofBits(root.def().type, -uint64_t(1)));
    }
  }
  if (known(a).isNonNegative()) {
    noteRule("rule ashr-non-negative");
    return become(LShr, {a, b});
  }
  if (bSource.opcode == SExt && bSource.use(0).type == Type::I32) {
    noteRule("rule shift-extended");
    return become(AShr, {a, bSource.use(0)});
  }
  if (bSource.opcode == ZExt && bSource.use(0).type == Type::I32) {
    noteRule("rule shift-extended");
    return become(AShr, {a, bSource.use(0)});
  }
  if (b.isImmediate()) {
    if (b.number == 0) {
      noteRule("rule shift-by-zero");
      return replaceWith(a);
    }
    if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type)))) && (uint64_t(bitsOf(b.type)) != uint64_t(32))) {
      noteRule("rule shift-count");
      return become(AShr, {a, Operand::ofBits(Type::I32, uint64_t(b.number))});
    }
    if (aSource.opcode == And) {
      if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type))))) {
        if (subset(Known::exactly(int64_t(~lowBits(uint64_t(b.number)))), known(aSource.use(1)))) {
          noteRule("rule shr-skips-and");
          return become(AShr, {aSource.use(0), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
        if (subset(Known::exactly(int64_t(~lowBits(uint64_t(b.number)))), known(aSource.use(0)))) {
          noteRule("rule shr-skips-and");
          return become(AShr, {aSource.use(1), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
      }
    }
    if (aSource.opcode == Or) {
      if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type))))) {
        if (disjoint(Known::exactly(int64_t(~lowBits(uint64_t(b.number)))), known(aSource.use(1)))) {
          noteRule("rule shr-skips-or");
          return become(AShr, {aSource.use(0), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
        if (disjoint(Known::exactly(int64_t(~lowBits(uint64_t(b.number)))), known(aSource.use(0)))) {
          noteRule("rule shr-skips-or");
          return become(AShr, {aSource.use(1), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
      }
    }
    if (aSource.opcode == Xor) {
      if ((!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type))))) {
        if (disjoint(Known::exactly(int64_t(~lowBits(uint64_t(b.number)))), known(aSource.use(1)))) {
          noteRule("rule shr-skips-or");
          return become(AShr, {aSource.use(0), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
        if (disjoint(Known::exactly(int64_t(~lowBits(uint64_t(b.number)))), known(aSource.use(0)))) {
          noteRule("rule shr-skips-or");
          return become(AShr, {aSource.use(1), Operand::ofBits(Type::I32, uint64_t(b.number))});
        }
      }
    }
    if (aSource.opcode == AShr && aSource.use(1).isImmediate() && (!isLess(uint64_t(b.number), uint64_t(0)) && isLess(uint64_t(b.number), uint64_t(bitsOf(root.def().type)))) && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type))))) {
      noteRule("rule ashr-ashr");
      return become(AShr, {aSource.use(0), Operand::ofBits(Type::I32, signedMin((uint64_t(aSource.use(1).number) + uint64_t(b.number)), (uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(1))))});
    }
    if (aSource.opcode == Shl) {
      if (aSource.use(1).isImmediate()) {
        if (aSource.use(1) == b) {
          if ((!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type))))) {
            if (fits(known(aSource.use(0)), (uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(aSource.use(1).number)))) {
              noteRule("rule ashr-shl");
              return replaceWith(aSource.use(0));
            }
            if ((isLess(uint64_t(0), uint64_t(aSource.use(1).number)))) {
              if (((uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(aSource.use(1).number)) == uint64_t(8))) {
                noteRule("rule ashr-shl-i8");
                Operand made0 = resize(Type::I8, aSource.use(0), false);
                return become(SExt, {made0});
              }
              if (((uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(aSource.use(1).number)) == uint64_t(16))) {
                noteRule("rule ashr-shl-i16");
                Operand made0 = resize(Type::I16, aSource.use(0), false);
                return become(SExt, {made0});
              }
              if (((uint64_t(bitsOf(aSource.use(0).type)) - uint64_t(aSource.use(1).number)) == uint64_t(32))) {
                noteRule("rule ashr-shl-i32");
                Operand made0 = resize(Type::I32, aSource.use(0), false);
                return become(SExt, {made0});
              }
            }
          }
        }
      }
    }
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::SExt>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  if (aSource.opcode == SExt) {
    noteRule("rule sext-extension");
    return become(SExt, {aSource.use(0)});
  }
  if (aSource.opcode == ZExt) {
    noteRule("rule sext-extension");
    return become(ZExt, {aSource.use(0)});
  }
  if (aSource.opcode == Trunc && fits(known(aSource.use(0)), uint64_t(bitsOf(a.type)))) {
    noteRule("rule sext-trunc");
    Operand made0 = resize(root.def().type, aSource.use(0), true);
    return replaceWith(made0);
  }
  if (known(a).isNonNegative() && !(prefersSign(a))) {
    noteRule("rule sext-non-negative");
    return become(ZExt, {a});
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::ZExt>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  if (aSource.opcode == ZExt) {
    noteRule("rule zext-zext");
    return become(ZExt, {aSource.use(0)});
  }
  if (aSource.opcode == Trunc) {
    if (fitsUnsigned(known(aSource.use(0)), uint64_t(bitsOf(a.type)))) {
      noteRule("rule zext-trunc");
      Operand made0 = resize(root.def().type, aSource.use(0), false);
      return replaceWith(made0);
    }
    if (root.def().type == aSource.use(0).type) {
      noteRule("rule zext-trunc-mask");
      return become(And, {aSource.use(0), Operand::ofBits(root.def().type, lowBits(uint64_t(bitsOf(a.type))))});
    }
  }
  if (aSource.opcode == Select && sourceOf(aSource.use(2)).opcode == Trunc && sourceOf(aSource.use(3)).opcode == Trunc && root.def().type == sourceOf(aSource.use(3)).use(0).type && sourceOf(aSource.use(2)).use(0).type == sourceOf(aSource.use(3)).use(0).type && fitsUnsigned(known(sourceOf(aSource.use(2)).use(0)), uint64_t(bitsOf(a.type))) && fitsUnsigned(known(sourceOf(aSource.use(3)).use(0)), uint64_t(bitsOf(a.type)))) {
    noteRule("rule zext-select");
    root.condition = aSource.condition;
    return become(Select, {aSource.use(0), aSource.use(1), sourceOf(aSource.use(2)).use(0), sourceOf(aSource.use(3)).use(0)});
  }
  if (prefersSign(a) && known(a).isNonNegative()) {
    noteRule("rule zext-non-negative");
    return become(SExt, {a});
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::Trunc>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  if (aSource.opcode == Trunc) {
    noteRule("rule trunc-trunc");
    return become(Trunc, {aSource.use(0)});
  }
  if (aSource.opcode == SExt) {
    noteRule("rule trunc-sext");
    Operand made0 = resize(root.def().type, aSource.use(0), true);
    return replaceWith(made0);
  }
  if (aSource.opcode == ZExt) {
    noteRule("rule trunc-zext");
    Operand made0 = resize(root.def().type, aSource.use(0), false);
    return replaceWith(made0);
  }
  if (aSource.opcode == And) {
    if (subset(Known::exactly(int64_t(lowBits(uint64_t(bitsOf(root.def().type))))), known(aSource.use(1)))) {
      noteRule("rule trunc-skips-and");
      return become(Trunc, {aSource.use(0)});
    }
    if (subset(Known::exactly(int64_t(lowBits(uint64_t(bitsOf(root.def().type))))), known(aSource.use(0)))) {
      noteRule("rule trunc-skips-and");
      return become(Trunc, {aSource.use(1)});
    }
  }
  if (aSource.opcode == Or) {
    if (disjoint(Known::exactly(int64_t(lowBits(uint64_t(bitsOf(root.def().type))))), known(aSource.use(1)))) {
      noteRule("rule trunc-skips-or");
      return become(Trunc, {aSource.use(0)});
    }
    if (disjoint(Known::exactly(int64_t(lowBits(uint64_t(bitsOf(root.def().type))))), known(aSource.use(0)))) {
      noteRule("rule trunc-skips-or");
      return become(Trunc, {aSource.use(1)});
    }
  }
  if (aSource.opcode == Xor) {
    if (disjoint(Known::exactly(int64_t(lowBits(uint64_t(bitsOf(root.def().type))))), known(aSource.use(1)))) {
      noteRule("rule trunc-skips-or");
      return become(Trunc, {aSource.use(0)});
    }
    if (disjoint(Known::exactly(int64_t(lowBits(uint64_t(bitsOf(root.def().type))))), known(aSource.use(0)))) {
      noteRule("rule trunc-skips-or");
      return become(Trunc, {aSource.use(1)});
    }
  }
  if (aSource.opcode == Add) {
    if (sourceOf(aSource.use(0)).opcode == SExt && root.def().type == Type::I32 && sourceOf(aSource.use(0)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(1), false);
      return become(Add, {sourceOf(aSource.use(0)).use(0), made0});
    }
    if (sourceOf(aSource.use(1)).opcode == SExt && root.def().type == Type::I32 && sourceOf(aSource.use(1)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(0), false);
      return become(Add, {sourceOf(aSource.use(1)).use(0), made0});
    }
    if (sourceOf(aSource.use(0)).opcode == ZExt && root.def().type == Type::I32 && sourceOf(aSource.use(0)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(1), false);
      return become(Add, {sourceOf(aSource.use(0)).use(0), made0});
    }
    if (sourceOf(aSource.use(1)).opcode == ZExt && root.def().type == Type::I32 && sourceOf(aSource.use(1)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(0), false);
      return become(Add, {sourceOf(aSource.use(1)).use(0), made0});
    }
  }
  if (aSource.opcode == Sub) {
    if (sourceOf(aSource.use(0)).opcode == SExt && root.def().type == Type::I32 && sourceOf(aSource.use(0)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(1), false);
      return become(Sub, {sourceOf(aSource.use(0)).use(0), made0});
    }
    if (sourceOf(aSource.use(0)).opcode == ZExt && root.def().type == Type::I32 && sourceOf(aSource.use(0)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(1), false);
      return become(Sub, {sourceOf(aSource.use(0)).use(0), made0});
    }
  }
  if (aSource.opcode == Mul) {
    if (sourceOf(aSource.use(0)).opcode == SExt && root.def().type == Type::I32 && sourceOf(aSource.use(0)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(1), false);
      return become(Mul, {sourceOf(aSource.use(0)).use(0), made0});
    }
    if (sourceOf(aSource.use(1)).opcode == SExt && root.def().type == Type::I32 && sourceOf(aSource.use(1)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(0), false);
      return become(Mul, {sourceOf(aSource.use(1)).use(0), made0});
    }
    if (sourceOf(aSource.use(0)).opcode == ZExt && root.def().type == Type::I32 && sourceOf(aSource.use(0)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(1), false);
      return become(Mul, {sourceOf(aSource.use(0)).use(0), made0});
    }
    if (sourceOf(aSource.use(1)).opcode == ZExt && root.def().type == Type::I32 && sourceOf(aSource.use(1)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(0), false);
      return become(Mul, {sourceOf(aSource.use(1)).use(0), made0});
    }
  }
  if (aSource.opcode == And) {
    if (sourceOf(aSource.use(0)).opcode == SExt && root.def().type == Type::I32 && sourceOf(aSource.use(0)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(1), false);
      return become(And, {sourceOf(aSource.use(0)).use(0), made0});
    }
    if (sourceOf(aSource.use(1)).opcode == SExt && root.def().type == Type::I32 && sourceOf(aSource.use(1)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(0), false);
      return become(And, {sourceOf(aSource.use(1)).use(0), made0});
    }
    if (sourceOf(aSource.use(0)).opcode == ZExt && root.def().type == Type::I32 && sourceOf(aSource.use(0)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(1), false);
      return become(And, {sourceOf(aSource.use(0)).use(0), made0});
    }
    if (sourceOf(aSource.use(1)).opcode == ZExt && root.def().type == Type::I32 && sourceOf(aSource.use(1)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(0), false);
      return become(And, {sourceOf(aSource.use(1)).use(0), made0});
    }
  }
  if (aSource.opcode == Or) {
    if (sourceOf(aSource.use(0)).opcode == SExt && root.def().type == Type::I32 && sourceOf(aSource.use(0)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(1), false);
      return become(Or, {sourceOf(aSource.use(0)).use(0), made0});
    }
    if (sourceOf(aSource.use(1)).opcode == SExt && root.def().type == Type::I32 && sourceOf(aSource.use(1)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(0), false);
      return become(Or, {sourceOf(aSource.use(1)).use(0), made0});
    }
    if (sourceOf(aSource.use(0)).opcode == ZExt && root.def().type == Type::I32 && sourceOf(aSource.use(0)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(1), false);
      return become(Or, {sourceOf(aSource.use(0)).use(0), made0});
    }
    if (sourceOf(aSource.use(1)).opcode == ZExt && root.def().type == Type::I32 && sourceOf(aSource.use(1)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(0), false);
      return become(Or, {sourceOf(aSource.use(1)).use(0), made0});
    }
  }
  if (aSource.opcode == Xor) {
    if (sourceOf(aSource.use(0)).opcode == SExt && root.def().type == Type::I32 && sourceOf(aSource.use(0)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(1), false);
      return become(Xor, {sourceOf(aSource.use(0)).use(0), made0});
    }
    if (sourceOf(aSource.use(1)).opcode == SExt && root.def().type == Type::I32 && sourceOf(aSource.use(1)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(0), false);
      return become(Xor, {sourceOf(aSource.use(1)).use(0), made0});
    }
    if (sourceOf(aSource.use(0)).opcode == ZExt && root.def().type == Type::I32 && sourceOf(aSource.use(0)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(1), false);
      return become(Xor, {sourceOf(aSource.use(0)).use(0), made0});
    }
    if (sourceOf(aSource.use(1)).opcode == ZExt && root.def().type == Type::I32 && sourceOf(aSource.use(1)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows");
      Operand made0 = resize(Type::I32, aSource.use(0), false);
      return become(Xor, {sourceOf(aSource.use(1)).use(0), made0});
    }
  }
  if (aSource.opcode == Sub) {
    if (sourceOf(aSource.use(1)).opcode == SExt && root.def().type == Type::I32 && sourceOf(aSource.use(1)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows-sub");
      Operand made0 = resize(Type::I32, aSource.use(0), false);
      return become(Sub, {made0, sourceOf(aSource.use(1)).use(0)});
    }
    if (sourceOf(aSource.use(1)).opcode == ZExt && root.def().type == Type::I32 && sourceOf(aSource.use(1)).use(0).type == Type::I32 && hasOneUse(a)) {
      noteRule("rule trunc-narrows-sub");
      Operand made0 = resize(Type::I32, aSource.use(0), false);
      return become(Sub, {made0, sourceOf(aSource.use(1)).use(0)});
    }
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::Select>(Instruction& root) {
  const Operand& c = root.use(2);
  const Instruction& cSource = sourceOf(c);
  const Operand& d = root.use(3);
  const Instruction& dSource = sourceOf(d);
  if (c == d) {
    noteRule("rule select-same");
    return replaceWith(c);
  }
  if (d.isUndef()) {
    noteRule("rule select-or-undef");
    return replaceWith(c);
  }
  if (c.isUndef()) {
    noteRule("rule select-undef-or");
    return replaceWith(d);
  }
  if (c.isImmediate()) {
    if (c.number == 1 && isInteger(c.type) && d.isImmediate() && d.number == 0 && isInteger(d.type)) {
      noteRule("rule select-one-zero");
      Operand made0 = makeComparison(root.condition, root.use(0), root.use(1));
      Operand made1 = resize(root.def().type, made0, false);
      return replaceWith(made1);
    }
    if (c.number == 0 && isInteger(c.type) && d.isImmediate() && d.number == 1 && isInteger(d.type)) {
      noteRule("rule select-zero-one");
      Operand made0 = makeComparison(negated(root.condition), root.use(0), root.use(1));
      Operand made1 = resize(root.def().type, made0, false);
      return replaceWith(made1);
    }
    if (isInteger(c.type)) {
      if (d.isImmediate()) {
        if (isInteger(d.type)) {
          if (forMachine()) {
            if (((uint64_t(c.number) - uint64_t(1)) == uint64_t(d.number))) {
              noteRule("rule select-one-more");
              Operand made0 = makeComparison(root.condition, root.use(0), root.use(1));
              Operand made1 = resize(root.def().type, made0, false);
              return become(Add, {made1, Operand::ofBits(root.def().type, uint64_t(d.number))});
            }
            if (((uint64_t(d.number) - uint64_t(1)) == uint64_t(c.number))) {
              noteRule("rule select-one-less");
              Operand made0 = makeComparison(negated(root.condition), root.use(0), root.use(1));
              Operand made1 = resize(root.def().type, made0, false);
              return become(Add, {made1, Operand::ofBits(root.def().type, uint64_t(c.number))});
            }
          }
        }
      }
    }
  }
  if (cSource.opcode == Add && cSource.use(1).isImmediate() && cSource.use(1).number == 1 && isInteger(cSource.use(1).type) && cSource.use(0) == d && forMachine() && hasOneUse(c)) {
    noteRule("rule select-step");
    Operand made0 = makeComparison(root.condition, root.use(0), root.use(1));
    Operand made1 = resize(root.def().type, made0, false);
    return become(Add, {cSource.use(0), made1});
  }
  if (dSource.opcode == Add && dSource.use(1).isImmediate() && dSource.use(1).number == 1 && isInteger(dSource.use(1).type) && c == dSource.use(0) && forMachine() && hasOneUse(d)) {
    noteRule("rule select-no-step");
    Operand made0 = makeComparison(negated(root.condition), root.use(0), root.use(1));
    Operand made1 = resize(root.def().type, made0, false);
    return become(Add, {c, made1});
  }
  return false;
}

template <>
bool Folder::rewrite<Opcode::Compare>(Instruction& root) {
  const Operand& a = root.use(0);
  const Instruction& aSource = sourceOf(a);
  const Operand& b = root.use(1);
  const Instruction& bSource = sourceOf(b);
  if (b.isImmediate()) {
    if (b.number == 0 && isOrNegates(root.condition, Condition::UGt)) {
      noteRule("rule ugt-zero");
      return compareInstead(root.condition == Condition::UGt ? Condition::Ne : negated(Condition::Ne), a, Operand::ofBits(b.type, uint64_t(0)));
    }
    if (b.number == 1) {
      if (isOrNegates(root.condition, Condition::ULt)) {
        noteRule("rule ult-one");
        return compareInstead(root.condition == Condition::ULt ? Condition::Eq : negated(Condition::Eq), a, Operand::ofBits(b.type, uint64_t(0)));
      }
      if (isOrNegates(root.condition, Condition::SLt)) {
        noteRule("rule slt-one");
        return compareInstead(root.condition == Condition::SLt ? Condition::SLe : negated(Condition::SLe), a, Operand::ofBits(b.type, uint64_t(0)));
      }
    }
    if (b.number == -1 && isOrNegates(root.condition, Condition::SGt)) {
      noteRule("rule sgt-minus-one");
      return compareInstead(root.condition == Condition::SGt ? Condition::SGe : negated(Condition::SGe), a, Operand::ofBits(b.type, uint64_t(0)));
    }
    if (aSource.opcode == Compare) {
      if (holdsOfNumbers(root.condition, uint64_t(1), uint64_t(b.number)) && !(holdsOfNumbers(root.condition, uint64_t(0), uint64_t(b.number)))) {
        noteRule("rule test-cmp");
        return compareInstead(aSource.condition, aSource.use(0), aSource.use(1));
      }
      if (holdsOfNumbers(root.condition, uint64_t(0), uint64_t(b.number)) && !(holdsOfNumbers(root.condition, uint64_t(1), uint64_t(b.number)))) {
        noteRule("rule test-cmp-not");
        return compareInstead(negated(aSource.condition), aSource.use(0), aSource.use(1));
      }
    }
    if (aSource.opcode == Select) {
      if (aSource.use(2).isImmediate()) {
        if (aSource.use(3).isImmediate()) {
          if (holdsOfNumbers(root.condition, uint64_t(aSource.use(2).number), uint64_t(b.number)) && !(holdsOfNumbers(root.condition, uint64_t(aSource.use(3).number), uint64_t(b.number)))) {
            noteRule("rule test-select");
            return compareInstead(aSource.condition, aSource.use(0), aSource.use(1));
          }
          if (holdsOfNumbers(root.condition, uint64_t(aSource.use(3).number), uint64_t(b.number)) && !(holdsOfNumbers(root.condition, uint64_t(aSource.use(2).number), uint64_t(b.number)))) {
            noteRule("rule test-select-not");
            return compareInstead(negated(aSource.condition), aSource.use(0), aSource.use(1));
          }
          if (holdsOfNumbers(root.condition, uint64_t(aSource.use(2).number), uint64_t(b.number)) && holdsOfNumbers(root.condition, uint64_t(aSource.use(3).number), uint64_t(b.number))) {
            noteRule("rule test-select-true");
            return compareInstead(Condition::Eq, Operand::ofBits(Type::I32, uint64_t(0)), Operand::ofBits(Type::I32, uint64_t(0)));
          }
          if (!(holdsOfNumbers(root.condition, uint64_t(aSource.use(2).number), uint64_t(b.number))) && !(holdsOfNumbers(root.condition, uint64_t(aSource.use(3).number), uint64_t(b.number)))) {
            noteRule("rule test-select-false");
            return compareInstead(Condition::Ne, Operand::ofBits(Type::I32, uint64_t(0)), Operand::ofBits(Type::I32, uint64_t(0)));
          }
        }
      }
    }
    if (aSource.opcode == Trunc && fits(known(aSource.use(0)), uint64_t(bitsOf(a.type)))) {
      noteRule("rule test-trunc");
      return compareInstead(root.condition, aSource.use(0), Operand::ofBits(aSource.use(0).type, uint64_t(b.number)));
    }
    if (aSource.opcode == Add) {
      if (aSource.use(1).isImmediate()) {
        if (isOrNegates(root.condition, Condition::SLt) && aSource.flags.has(kNoWrap) && hasOneUse(a) && fitsIn(root.type, Sub, uint64_t(b.number), uint64_t(aSource.use(1).number)) && fitsIn(root.type, Sub, uint64_t(b.number), uint64_t(1)) && fitsIn(root.type, Add, uint64_t(b.number), uint64_t(1))) {
          noteRule("rule order-add");
          return compareInstead(root.condition == Condition::SLt ? Condition::SLt : negated(Condition::SLt), aSource.use(0), Operand::ofBits(b.type, (uint64_t(b.number) - uint64_t(aSource.use(1).number))));
        }
        if (isOrNegates(root.condition, Condition::SGt) && aSource.flags.has(kNoWrap) && hasOneUse(a) && fitsIn(root.type, Sub, uint64_t(b.number), uint64_t(aSource.use(1).number)) && fitsIn(root.type, Sub, uint64_t(b.number), uint64_t(1)) && fitsIn(root.type, Add, uint64_t(b.number), uint64_t(1))) {
          noteRule("rule order-add");
          return compareInstead(root.condition == Condition::SGt ? Condition::SGt : negated(Condition::SGt), aSource.use(0), Operand::ofBits(b.type, (uint64_t(b.number) - uint64_t(aSource.use(1).number))));
        }
      }
    }
  }
  if (aSource.opcode == Add) {
    if (aSource.use(1).isImmediate()) {
      if (isOrNegates(root.condition, Condition::SLt) && aSource.flags.has(kNoWrap) && aSource.use(0) == b && (isLess(uint64_t(0), uint64_t(aSource.use(1).number)))) {
        noteRule("rule sum-not-below");
        return compareInstead(root.condition == Condition::SLt ? Condition::Ne : negated(Condition::Ne), Operand::ofBits(Type::I32, uint64_t(0)), Operand::ofBits(Type::I32, uint64_t(0)));
      }
      if (isOrNegates(root.condition, Condition::SGt) && aSource.flags.has(kNoWrap) && aSource.use(0) == b && (isLess(uint64_t(aSource.use(1).number), uint64_t(0)))) {
        noteRule("rule sum-not-above");
        return compareInstead(root.condition == Condition::SGt ? Condition::Ne : negated(Condition::Ne), Operand::ofBits(Type::I32, uint64_t(0)), Operand::ofBits(Type::I32, uint64_t(0)));
      }
    }
  }
  if (bSource.opcode == Add) {
    if (bSource.use(1).isImmediate()) {
      if (isOrNegates(root.condition, Condition::SGt) && bSource.flags.has(kNoWrap) && a == bSource.use(0) && (isLess(uint64_t(0), uint64_t(bSource.use(1).number)))) {
        noteRule("rule below-not-sum");
        return compareInstead(root.condition == Condition::SGt ? Condition::Ne : negated(Condition::Ne), Operand::ofBits(Type::I32, uint64_t(0)), Operand::ofBits(Type::I32, uint64_t(0)));
      }
      if (isOrNegates(root.condition, Condition::SLt) && bSource.flags.has(kNoWrap) && a == bSource.use(0) && (isLess(uint64_t(bSource.use(1).number), uint64_t(0)))) {
        noteRule("rule above-not-sum");
        return compareInstead(root.condition == Condition::SLt ? Condition::Ne : negated(Condition::Ne), Operand::ofBits(Type::I32, uint64_t(0)), Operand::ofBits(Type::I32, uint64_t(0)));
      }
    }
  }
  if (b.isImmediate()) {
    if (aSource.opcode == Add && aSource.use(1).isImmediate() && isOrNegates(root.condition, Condition::Eq) && hasOneUse(a)) {
      noteRule("rule eq-add");
      return compareInstead(root.condition == Condition::Eq ? Condition::Eq : negated(Condition::Eq), aSource.use(0), Operand::ofBits(b.type, (uint64_t(b.number) - uint64_t(aSource.use(1).number))));
    }
    if (aSource.opcode == Xor && aSource.use(1).isImmediate() && isOrNegates(root.condition, Condition::Eq) && hasOneUse(a)) {
      noteRule("rule eq-xor");
      return compareInstead(root.condition == Condition::Eq ? Condition::Eq : negated(Condition::Eq), aSource.use(0), Operand::ofBits(b.type, (uint64_t(aSource.use(1).number) ^ uint64_t(b.number))));
    }
    if (b.number == 0) {
      if (aSource.opcode == Sub && isOrNegates(root.condition, Condition::Eq) && hasOneUse(a)) {
        noteRule("rule eq-difference");
        return compareInstead(root.condition == Condition::Eq ? Condition::Eq : negated(Condition::Eq), aSource.use(0), aSource.use(1));
      }
      if (aSource.opcode == Xor && isOrNegates(root.condition, Condition::Eq) && hasOneUse(a)) {
        noteRule("rule eq-difference");
        return compareInstead(root.condition == Condition::Eq ? Condition::Eq : negated(Condition::Eq), aSource.use(0), aSource.use(1));
      }
      if (aSource.opcode == UDiv && aSource.use(1).isImmediate() && isOrNegates(root.condition, Condition::Eq) && (uint64_t(aSource.use(1).number) != uint64_t(0))) {
        noteRule("rule eq-udiv");
        return compareInstead(root.condition == Condition::Eq ? Condition::ULt : negated(Condition::ULt), aSource.use(0), Operand::ofBits(b.type, uint64_t(aSource.use(1).number)));
      }
      if (aSource.opcode == SRem && aSource.use(1).isImmediate() && isOrNegates(root.condition, Condition::Eq) && hasOneUse(a) && (isLess(uint64_t(0), uint64_t(aSource.use(1).number))) && std::has_single_bit(uint64_t(aSource.use(1).number))) {
        noteRule("rule eq-srem");
        Operand made0 = make(And, aSource.use(0), Operand::ofBits(b.type, (uint64_t(aSource.use(1).number) - uint64_t(1))));
        return compareInstead(root.condition == Condition::Eq ? Condition::Eq : negated(Condition::Eq), made0, Operand::ofBits(b.type, uint64_t(0)));
      }
    }
    if (aSource.opcode == And) {
      if (aSource.use(1).isImmediate()) {
        if (isOrNegates(root.condition, Condition::Eq) && aSource.use(1) == b && hasOneUse(a) && std::has_single_bit(aSource.use(1).unsignedNumber())) {
          noteRule("rule eq-bit");
          return compareInstead(root.condition == Condition::Eq ? Condition::Ne : negated(Condition::Ne), a, Operand::ofBits(b.type, uint64_t(0)));
        }
        if (sourceOf(aSource.use(0)).opcode == LShr && sourceOf(aSource.use(0)).use(1).isImmediate() && isOrNegates(root.condition, Condition::Eq) && (!isLess(uint64_t(sourceOf(aSource.use(0)).use(1).number), uint64_t(0)) && isLess(uint64_t(sourceOf(aSource.use(0)).use(1).number), uint64_t(bitsOf(aSource.use(0).type)))) && hasOneUse(a) && hasOneUse(aSource.use(0)) && (isLess(uint64_t(sourceOf(aSource.use(0)).use(1).number), signedMin(uint64_t(bitsOf(sourceOf(aSource.use(0)).use(0).type)), uint64_t(31)))) && fitsUnsigned(known(aSource.use(1)), ((signedMin(uint64_t(bitsOf(sourceOf(aSource.use(0)).use(0).type)), uint64_t(32)) - uint64_t(1)) - uint64_t(sourceOf(aSource.use(0)).use(1).number))) && subset(known(b), known(aSource.use(1)))) {
          noteRule("rule eq-field");
          Operand made0 = make(And, sourceOf(aSource.use(0)).use(0), Operand::ofBits(b.type, (uint64_t(aSource.use(1).number) << (uint64_t(sourceOf(aSource.use(0)).use(1).number) & 63))));
          return compareInstead(root.condition == Condition::Eq ? Condition::Eq : negated(Condition::Eq), made0, Operand::ofBits(b.type, (uint64_t(b.number) << (uint64_t(sourceOf(aSource.use(0)).use(1).number) & 63))));
        }
      }
    }
    if (b.number == 0) {
      if (aSource.opcode == And) {
        if (aSource.use(1).isImmediate()) {
          if (sourceOf(aSource.use(0)).opcode == SExt && isOrNegates(root.condition, Condition::Eq) && forMachine() && hasOneUse(a) && hasOneUse(aSource.use(0)) && fitsUnsigned(known(aSource.use(1)), uint64_t(bitsOf(sourceOf(aSource.use(0)).use(0).type)))) {
            noteRule("rule eq-narrow-mask");
            Operand made0 = make(And, sourceOf(aSource.use(0)).use(0), Operand::ofBits(sourceOf(aSource.use(0)).use(0).type, uint64_t(aSource.use(1).number)));
            return compareInstead(root.condition == Condition::Eq ? Condition::Eq : negated(Condition::Eq), made0, Operand::ofBits(sourceOf(aSource.use(0)).use(0).type, uint64_t(0)));
          }
          if (sourceOf(aSource.use(0)).opcode == ZExt && isOrNegates(root.condition, Condition::Eq) && forMachine() && hasOneUse(a) && hasOneUse(aSource.use(0)) && fitsUnsigned(known(aSource.use(1)), uint64_t(bitsOf(sourceOf(aSource.use(0)).use(0).type)))) {
            noteRule("rule eq-narrow-mask");
            Operand made0 = make(And, sourceOf(aSource.use(0)).use(0), Operand::ofBits(sourceOf(aSource.use(0)).use(0).type, uint64_t(aSource.use(1).number)));
            return compareInstead(root.condition == Condition::Eq ? Condition::Eq : negated(Condition::Eq), made0, Operand::ofBits(sourceOf(aSource.use(0)).use(0).type, uint64_t(0)));
          }
        }
      }
    }
  }
  if (aSource.opcode == LShr && aSource.use(1).isImmediate() && sourceOf(aSource.use(0)).opcode == And && sourceOf(aSource.use(0)).use(1).isImmediate() && sourceOf(aSource.use(0)).use(1).number == 65535 && isOrNegates(root.condition, Condition::Eq) && (!isLess(uint64_t(aSource.use(1).number), uint64_t(0)) && isLess(uint64_t(aSource.use(1).number), uint64_t(bitsOf(a.type)))) && forMachine() && hasOneUse(a) && hasOneUse(aSource.use(0)) && (isLess(uint64_t(16), uint64_t(bitsOf(sourceOf(aSource.use(0)).use(0).type)))) && (isLess(uint64_t(aSource.use(1).number), uint64_t(16))) && fitsUnsigned(known(b), uint64_t(16))) {
    noteRule("rule eq-top-bits");
    Operand made0 = resize(Type::I16, sourceOf(aSource.use(0)).use(0), false);
    Operand made1 = make(LShr, made0, Operand::ofBits(Type::I32, uint64_t(aSource.use(1).number)));
    Operand made2 = resize(Type::I16, b, false);
    return compareInstead(root.condition == Condition::Eq ? Condition::Eq : negated(Condition::Eq), made1, made2);
  }
  if (b.isImmediate()) {
    if (aSource.opcode == SExt && comparesNarrow(a) && fits(known(b), uint64_t(bitsOf(aSource.use(0).type)))) {
      noteRule("rule test-sext-constant");
      return compareInstead(root.condition, aSource.use(0), Operand::ofBits(aSource.use(0).type, uint64_t(b.number)));
    }
    if (aSource.opcode == ZExt && comparesNarrow(a) && fitsUnsigned(known(b), uint64_t(bitsOf(aSource.use(0).type)))) {
      noteRule("rule test-zext-constant");
      return compareInstead(asUnsigned(root.condition), aSource.use(0), Operand::ofBits(aSource.use(0).type, uint64_t(b.number)));
    }
  }
  if (aSource.opcode == SExt && bSource.opcode == SExt && aSource.use(0).type == bSource.use(0).type && comparesNarrow(a)) {
    noteRule("rule test-sext");
    return compareInstead(root.condition, aSource.use(0), bSource.use(0));
  }
  if (aSource.opcode == ZExt && bSource.opcode == ZExt && aSource.use(0).type == bSource.use(0).type && comparesNarrow(a)) {
    noteRule("rule test-zext");
    return compareInstead(asUnsigned(root.condition), aSource.use(0), bSource.use(0));
  }
  return false;
}

bool Folder::rewriteOperation(Instruction& root) {
  switch (root.opcode) {
    case Add: return rewrite<Add>(root);
    case Sub: return rewrite<Sub>(root);
    case Neg: return rewrite<Neg>(root);
    case PointerAdd: return rewrite<PointerAdd>(root);
    case Mul: return rewrite<Mul>(root);
    case SDiv: return rewrite<SDiv>(root);
    case SRem: return rewrite<SRem>(root);
    case UDiv: return rewrite<UDiv>(root);
    case URem: return rewrite<URem>(root);
    case And: return rewrite<And>(root);
    case Or: return rewrite<Or>(root);
    case Xor: return rewrite<Xor>(root);
    case Not: return rewrite<Not>(root);
    case ByteSwap: return rewrite<ByteSwap>(root);
    case RotateLeft: return rewrite<RotateLeft>(root);
    case Shl: return rewrite<Shl>(root);
    case LShr: return rewrite<LShr>(root);
    case AShr: return rewrite<AShr>(root);
    case SExt: return rewrite<SExt>(root);
    case ZExt: return rewrite<ZExt>(root);
    case Trunc: return rewrite<Trunc>(root);
    case Select: return rewrite<Select>(root);
    default: return false;
  }
}

bool Folder::rewriteComparison(Instruction& root) { return rewrite<Compare>(root); }

}  // namespace minicc

// NOLINTEND
