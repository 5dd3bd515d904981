#include "passes/regalloc/registers.h"

#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc::regalloc {

namespace {

/// Values that all stay idle this long are equally good to evict. The bound keeps allocation
/// linear.
constexpr unsigned kLookAhead = 96;

void fixTiedPairs(const Function& function, Instruction& instruction) {
  for (Operand& def : instruction.defs()) {
    if (!def.is(OperandFlag::Tied)) continue;
    Operand& use = tiedPartner(instruction, def);
    if (!def.is(OperandFlag::Fixed) && use.is(OperandFlag::Fixed)) def = def.fixedTo(use.reg);
    if (def.is(OperandFlag::Fixed) && !use.is(OperandFlag::Fixed)) use = use.fixedTo(def.reg);
    if (def.reg != use.reg) {
      refuseInstruction(function, instruction, "tied operands are fixed to different registers");
    }
  }
}

}  // namespace

RegisterPool::RegisterPool(const Function& function, uint32_t limit) {
  const Target& target = function.target();
  RegisterSet reserved = function.reservedRegisters();
  std::array<uint32_t, kRegisterClassCount> counts{};
  for (Register reg : target.allocationOrder) {
    unsigned kind = target.classes[0].contains(reg) ? 0 : 1;
    if (reserved.contains(reg) || (limit != 0 && counts[kind] == limit)) continue;
    classes_[kind].insert(reg);
    orders_[kind][counts[kind]++] = reg;
  }
}

RegisterSet RegisterFile::idleLongest(RegisterSet candidates, const Instruction* from,
                                      Instruction* Instruction::* step) const {
  for (unsigned distance = 0; from && distance < kLookAhead; from = from->*step, ++distance) {
    if (from->isPhi()) break;
    RegisterSet idle = candidates;
    for (const Operand& operand : from->operands()) {
      Register reg = operand.isValue() ? find(operand.value()) : Register::None;
      if (reg != Register::None) idle.erase(reg);
    }
    if (idle.empty()) break;
    candidates = idle;
  }
  return candidates;
}

Constraints gatherConstraints(const Function& function, Instruction& instruction) {
  auto refuse = [&](Register reg, std::string_view problem) {
    refuseInstruction(function, instruction, concat(function.target().nameOf(reg), problem));
  };
  fixTiedPairs(function, instruction);

  Constraints constraints;
  constraints.clobbers = function.clobbers(instruction);
  RegisterSet earlyDefs;
  for (const Operand& def : instruction.defs()) {
    if (!def.is(OperandFlag::Fixed)) continue;
    if (constraints.fixedDefs.contains(def.reg)) refuse(def.reg, " would hold two results");
    constraints.fixedDefs.insert(def.reg);
    if (def.is(OperandFlag::EarlyClobber)) earlyDefs.insert(def.reg);
  }

  std::array<uint32_t, kMaxRegisters> owners;
  for (const Operand& use : instruction.uses()) {
    if (!use.is(OperandFlag::Fixed)) continue;
    if (constraints.fixedUses.contains(use.reg) && owners[indexOf(use.reg)] != use.id) {
      refuse(use.reg, " would hold two operands");
    }
    if (earlyDefs.contains(use.reg) && !use.is(OperandFlag::Tied)) {
      refuse(use.reg, " would be written early while it holds an operand");
    }
    constraints.fixedUses.insert(use.reg);
    owners[indexOf(use.reg)] = use.id;
  }

  RegisterSet named = constraints.fixedUses | constraints.fixedDefs;
  for (Register reg : named& function.reservedRegisters()) refuse(reg, " is reserved");
  constraints.closedToUses = earlyDefs;
  if (instruction.opcode == Opcode::InlineAsm) constraints.closedToUses |= constraints.clobbers;
  return constraints;
}

Operand& tiedPartner(Instruction& instruction, const Operand& operand) {
  Operand* def = instruction.defs().data();
  Operand* use = instruction.uses().data();
  for (;; ++def, ++use) {
    while (!def->is(OperandFlag::Tied)) ++def;
    while (!use->is(OperandFlag::Tied)) ++use;
    if (def == &operand) return *use;
    if (use == &operand) return *def;
  }
}

void refuseInstruction(const Function& function, const Instruction& instruction,
                       std::string_view reason) {
  Location location = instruction.location ? instruction.location : function.location;
  throw CompileError{function.sourceOf(location),
                     concat("cannot allocate registers for '", function.info(instruction).name,
                            "' in '", function.name(), "': ", reason)};
}

}  // namespace minicc::regalloc
