// An operand: a value or a constant, with what the instruction asks of it.
#pragma once

#include <bit>
#include <cstdint>

#include "mir/ir/register.h"
#include "mir/ir/type.h"
#include "mir/support/flags.h"
#include "mir/support/id.h"

namespace minicc {

using ValueId = Id<struct ValueTag>;
using BlockId = Id<struct BlockTag>;
using InstructionId = Id<struct InstructionTag>;
using SlotId = Id<struct SlotTag>;
using SymbolId = Id<struct SymbolTag>;

enum class OperandKind : uint8_t {
  None,       ///< No operand at all; never inside an instruction.
  Value,      ///< The value `id`.
  Immediate,  ///< `number`: a sign-extended integer, a float's bits, or each 8 bytes of a vector.
  Symbol,     ///< The address of symbol `id`, plus `number`.
  Slot,       ///< The address of stack slot `id`, plus `number`.
  Undef,      ///< Any bits at all.
  Case,       ///< In a switch or jump table: on `number`, go to successor `id`.
  Literal,    ///< Selected code only, as an address: read-only memory that holds `number`.
};

enum class OperandFlag : uint8_t {
  /// The operand names memory: `[base + number]`. A Value base takes an offset too.
  Address = 1 << 0,
  /// Selected code only: adds `value * number` to the Address operand just before it.
  Index = 1 << 1,
  /// The k-th tied use and the k-th tied definition must get the same register.
  Tied = 1 << 2,
  /// Must be in `reg`.
  Fixed = 1 << 3,
  /// A definition written before all uses are read: it shares a register with no untied use.
  EarlyClobber = 1 << 4,
  /// A use of a Value whose bits do not matter. It needs a register but no definition.
  Undef = 1 << 5,
  /// The value is not needed afterwards: `kill` on a use, `dead` on a definition.
  Last = 1 << 6,
  /// Allocated code only: the value is in spill slot `number` instead of a register.
  InSlot = 1 << 7,
};
using OperandFlags = Flags<OperandFlag>;

struct Operand {
  int64_t number = 0;
  uint32_t id = 0;
  OperandKind kind = OperandKind::None;
  /// How much is read or written; I64 for the parts of an address. In generic code it is the type
  /// of the value. In selected code a use may read just the low part of an integer.
  Type type = Type::None;
  Register reg = Register::None;
  OperandFlags flags;

  static constexpr Operand ofValue(ValueId value, Type type) {
    return make(OperandKind::Value, type, value.index(), 0);
  }
  static constexpr Operand ofInteger(Type type, int64_t number) {
    return make(OperandKind::Immediate, type, 0, signExtend(number, type));
  }
  /// An immediate of any type, from its bits.
  static constexpr Operand ofBits(Type type, uint64_t bits) {
    return ofInteger(type, int64_t(bits));
  }
  static constexpr Operand ofFloat(Type type, double number) {
    return ofBits(type, type == Type::F32 ? std::bit_cast<uint32_t>(float(number))
                                          : std::bit_cast<uint64_t>(number));
  }
  static constexpr Operand ofSymbol(SymbolId symbol, int64_t offset = 0) {
    return make(OperandKind::Symbol, Type::I64, symbol.index(), offset);
  }
  static constexpr Operand ofSlot(SlotId slot, int64_t offset = 0) {
    return make(OperandKind::Slot, Type::I64, slot.index(), offset);
  }
  static constexpr Operand undef(Type type) { return make(OperandKind::Undef, type, 0, 0); }
  static constexpr Operand ofCase(Type type, int64_t number, uint32_t successor) {
    return make(OperandKind::Case, type, successor, signExtend(number, type));
  }
  static constexpr Operand ofLiteral(int64_t bits) {
    return make(OperandKind::Literal, Type::I64, 0, bits).with(OperandFlag::Address);
  }

  constexpr explicit operator bool() const { return kind != OperandKind::None; }
  constexpr bool isValue() const { return kind == OperandKind::Value; }
  constexpr bool isImmediate() const { return kind == OperandKind::Immediate; }
  constexpr bool isImmediate(int64_t expected) const { return isImmediate() && number == expected; }
  constexpr bool isSymbol() const { return kind == OperandKind::Symbol; }
  constexpr bool isSlot() const { return kind == OperandKind::Slot; }
  constexpr bool isUndef() const { return kind == OperandKind::Undef; }
  /// The same throughout the function.
  constexpr bool isConstant() const { return isImmediate() || isSymbol() || isSlot(); }
  constexpr bool is(OperandFlags any) const { return flags.has(any); }
  constexpr bool isAddress() const { return is(OperandFlag::Address); }

  constexpr ValueId value() const { return ValueId(id); }
  constexpr SymbolId symbol() const { return SymbolId(id); }
  constexpr SlotId slot() const { return SlotId(id); }
  constexpr SlotId spillSlot() const { return SlotId(uint32_t(number)); }
  constexpr uint32_t successor() const { return id; }
  constexpr uint64_t unsignedNumber() const { return zeroExtend(number, type); }
  constexpr double floatNumber() const {
    return type == Type::F32 ? std::bit_cast<float>(uint32_t(number))
                             : std::bit_cast<double>(number);
  }

  constexpr Operand with(OperandFlags more) const {
    Operand result = *this;
    result.flags.set(more);
    return result;
  }
  constexpr Operand withType(Type other) const {
    Operand result = *this;
    result.type = other;
    return result;
  }
  constexpr Operand fixedTo(Register required) const {
    Operand result = with(OperandFlag::Fixed);
    result.reg = required;
    return result;
  }
  /// The memory `offset` bytes past this pointer, or past this address.
  constexpr Operand at(int64_t offset = 0) const {
    Operand result = with(OperandFlag::Address);
    result.number = int64_t(uint64_t(number) + uint64_t(offset));
    return result;
  }
  /// Just the value or constant: no flags, no register, and for a Value no offset or scale.
  constexpr Operand plain() const { return make(kind, type, id, isValue() ? 0 : number); }

  constexpr bool operator==(const Operand&) const = default;

 private:
  static constexpr Operand make(OperandKind kind, Type type, uint32_t id, int64_t number) {
    return {number, id, kind, type, Register::None, {}};
  }
};
static_assert(sizeof(Operand) == 16);

}  // namespace minicc
