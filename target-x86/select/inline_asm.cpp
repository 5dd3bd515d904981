// Selection of inline assembly: each constraint becomes the flags that the allocator understands.

#include <charconv>

#include "mir/ir/module.h"
#include "mir/support/error.h"
#include "mir/support/text.h"
#include "target-x86/registers.h"
#include "target-x86/select/selector.h"

namespace minicc::x86 {

namespace {

/// The register that a constraint names, by its letter or as in "{r10}".
Register namedRegister(const Target& target, std::string_view constraint) {
  constexpr std::string_view kLetters = "acdb  SD";  // by register number
  if (constraint.size() == 1 && constraint != " ") {
    size_t number = kLetters.find(constraint[0]);
    return number == std::string_view::npos ? Register::None : Register(number);
  }
  for (Register reg : kGeneralRegisters | kSseRegisters) {
    if (constraint == concat('{', target.nameOf(reg), '}')) return reg;
  }
  return Register::None;
}

}  // namespace

void Selector::selectInlineAsm(Instruction& instruction) {
  const InlineAsm& assembly = function_.inlineAsmOf(instruction);
  auto refuse = [&](std::string_view constraint, std::string_view reason) {
    throw CompileError{function_.sourceOf(instruction.location),
                       concat("the asm constraint '", constraint, "' ", reason)};
  };

  // Ties pair up in order, so a use is tied only if its definition comes after the last tied one.
  // Others share their register by being fixed to the same one.
  RegisterSet unavailable = assembly.clobbers | RegisterSet(kRsp, kRbp);
  for (std::string_view constraint : assembly.constraints) {
    if (constraint.starts_with('&')) constraint.remove_prefix(1);
    Register reg = namedRegister(function_.target(), constraint);
    if (reg == kRsp || reg == kRbp) refuse(constraint, "names a reserved register");
    if (reg != Register::None) unavailable.insert(reg);
  }
  uint32_t firstUntied = 0;

  for (uint32_t i = 0; i < instruction.operandCount; ++i) {
    Operand& operand = instruction.operands()[i];
    bool isDef = i < instruction.defCount;
    std::string_view constraint = assembly.constraints[i];
    if (isDef && constraint.starts_with('&')) {
      operand.flags.set(OperandFlag::EarlyClobber);
      constraint.remove_prefix(1);
    }

    if (constraint == "i" && !isDef) {
      if (!operand.isImmediate() && !operand.isSymbol()) refuse(constraint, "needs a constant");
      continue;
    }
    if (constraint == "m" && !isDef) {
      operand = legalize(operand.at(), {}).first;
      continue;
    }
    if (!isDef) operand = inRegister(operand);

    uint32_t partner = 0;
    const char* begin = std::to_address(constraint.begin());
    const char* end = begin + constraint.size();
    if (!isDef && !constraint.empty() && std::from_chars(begin, end, partner).ptr == end) {
      if (partner >= instruction.defCount) refuse(constraint, "names no output");
      Operand& def = instruction.def(partner);
      if (classOf(def.type) != classOf(operand.type)) refuse(constraint, "joins unlike types");
      if (!def.is(OperandFlag::Fixed) && partner >= firstUntied) {
        def.flags.set(OperandFlag::Tied);
        operand.flags.set(OperandFlag::Tied);
        firstUntied = partner + 1;
        continue;
      }
      if (def.is(OperandFlag::Tied)) refuse(constraint, "is used twice");
      if (!def.is(OperandFlag::Fixed)) {
        Register free = (function_.target().registersOf(classOf(def.type)) - unavailable).first();
        if (free == Register::None) refuse(constraint, "finds no register left");
        unavailable.insert(free);
        def = def.fixedTo(free);
      }
      // The use occupies the register throughout, which is all that an early clobber asks. It must
      // be a value of its own, or another use of that value could be read from the register too.
      if (def.is(OperandFlag::EarlyClobber)) operand = builder_.copy(operand);
      def.flags.clear(OperandFlag::EarlyClobber);
      operand = operand.fixedTo(def.reg);
      continue;
    }

    Register reg = namedRegister(function_.target(), constraint);
    if (reg == Register::None && constraint != "r" && constraint != "q" && constraint != "x") {
      refuse(constraint, "is not supported");
    }
    bool wantsFloat = reg == Register::None ? constraint == "x" : kSseRegisters.contains(reg);
    if (wantsFloat == isInteger(operand.type))
      refuse(constraint, "does not suit its operand's type");
    if (reg != Register::None) operand = operand.fixedTo(reg);
  }
}

}  // namespace minicc::x86
