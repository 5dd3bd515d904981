// What a row of instructions.h says: all that is needed to verify, select, encode, print and run
// one instruction. Code is written for each role and class of operand, never for an instruction.
#pragma once

#include <string_view>

#include "mir/ir/opcode.h"

namespace minicc::x86 {

/// One operand. A *form* lists them in Intel's order, as pairs of letters: "Rv Vv Mv".
///
/// | Role | Where it is encoded                                                              |
/// |------|----------------------------------------------------------------------------------|
/// | R    | ModRM's register field                                                           |
/// | M    | ModRM's other field; U if that must be a register, A if it must be memory        |
/// | V    | VEX's register field; without VEX the result shares its place with the first use |
/// | T    | nowhere: it is in the result's register                                          |
/// | I    | the last byte; X if that is the row's `extension`, and no operand                |
/// | L    | a register in the last byte; without VEX, xmm0                                   |
/// | 0acd | nowhere: xmm0, rax, rcx, rdx                                                     |
/// | F, K | a result that is read from the flags, and the ConditionCode to read              |
///
/// | Class   | What it is                                                       |
/// |---------|------------------------------------------------------------------|
/// | v, r    | a vector or an integer of the instruction's type                 |
/// | x, y    | a V128, a V256                                                   |
/// | h, q, o | the first half, quarter or eighth of that type, within a V128    |
/// | b, w    | the first byte or two of a V128                                  |
/// | s, d    | an F32 or F64, or the first in a V128                            |
/// | 1 2 e l | an integer of 1, 2, 4 or 8 bytes                                 |
/// | n       | a count of any integer type, spelled in the instruction's        |
/// | i       | a constant of 8 bits                                             |
struct FormOperand {
  char role;
  char kind;

  constexpr bool hasRole(std::string_view roles) const { return roles.find(role) != roles.npos; }
  constexpr bool isOf(std::string_view kinds) const { return kinds.find(kind) != kinds.npos; }
  constexpr bool isVector() const { return isOf("vxyhqobwsd"); }
  /// How many bytes are read of it, in an instruction of this type.
  constexpr unsigned size(Type type) const {
    switch (kind) {
      case 'h': return sizeOf(type) / 2;
      case 'q': return sizeOf(type) / 4;
      case 'o': return sizeOf(type) / 8;
      case 'x': return sizeOf(Type::V128);
      case 'y': return sizeOf(Type::V256);
      default:
        return isOf("vrn") ? sizeOf(type) : isOf("dl") ? 8 : isOf("se") ? 4 : isOf("w2") ? 2 : 1;
    }
  }
};

struct InstructionRow {
  enum Coding : uint8_t { Legacy, Vex, Either };

  /// Intel's. A suffix after a dot tells apart the rows of one mnemonic.
  std::string_view name;
  Features needs;
  std::string_view form;
  uint32_t bytes;  ///< The prefix, the escape bytes and the opcode, the first one highest.
  Coding coding = Either;
  Features needsForV256 = {};
  Traits traits = {};
  /// The selector uses it for the generic opcode `meaning` on these lanes.
  Type lanes = Type::None;
  Opcode meaning = Opcode::FirstTarget;
  Condition condition = Condition::Eq;
  uint32_t vexBytes = bytes;
  uint8_t extension = 0;  ///< For ModRM's register field if no operand is there.
  bool hasW = false;
  RegisterSet clobbers = {};

  constexpr unsigned operandCount() const { return (form.size() + 1) / 3; }
  constexpr FormOperand operand(size_t index) const {
    return {form[3 * index], form[3 * index + 1]};
  }
  /// That is then the first operand.
  constexpr bool hasResult() const { return form[0] != 'A'; }
  constexpr std::string_view mnemonic() const { return name.substr(0, name.find('.')); }
  constexpr bool usesVex(bool hasAvx) const {
    return coding == Vex || (coding == Either && hasAvx);
  }
  /// Whether a use must be in the result's register.
  constexpr bool isTied(unsigned index, bool isVex) const {
    return index == 1 && (operand(1).role == 'T' || (!isVex && form.find('V') != form.npos));
  }
  /// Whether assembly language shows the operand.
  constexpr bool isSpelled(unsigned index, bool isVex) const {
    return !isTied(index, isVex) && operand(index).hasRole(isVex ? "RMUAVIL" : "RMUAVI");
  }

  // For the table: this row, but for one thing.
  constexpr InstructionRow with(Traits more) { return traits.set(more), *this; }
  constexpr InstructionRow commutes() { return with(Trait::Commutative); }
  constexpr InstructionRow when(Condition holds) { return condition = holds, *this; }
  constexpr InstructionRow digit(uint8_t number) { return extension = number, *this; }
  constexpr InstructionRow w() { return hasW = true, *this; }
  constexpr InstructionRow inVex(uint32_t other) { return vexBytes = other, *this; }
  constexpr InstructionRow wide(Feature other) { return needsForV256 = other, *this; }
  constexpr InstructionRow destroys(Register reg) { return clobbers = reg, *this; }
};

}  // namespace minicc::x86
