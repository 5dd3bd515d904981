// Follows how many bytes of each register are good, forwards through allocated code. Where paths
// meet, the worst counts. A call's clobbers make a register bad, and so does a `kill` or `dead`
// flag: one that is wrong shows at the next read. Which value a register holds is the business of
// the allocation checker.

#include <array>

#include "mir/verifier/checks.h"

namespace minicc::verifier {

namespace {

enum class Loss : uint8_t { NeverWritten, Narrow, Clobbered, Killed, Dead };

struct Contents {
  const Instruction* cause = nullptr;
  uint8_t goodBytes = 0;
  Loss loss = Loss::NeverWritten;  ///< Why there are no more.
};
using RegisterFile = std::array<Contents, kMaxRegisters>;

void execute(const Function& function, const Instruction& instruction, RegisterFile& registers) {
  if (instruction.opcode == Opcode::Rename) {
    // It writes nothing, but may declare that a register holds an undefined value.
    for (uint32_t i = 0; i < instruction.defCount; ++i) {
      const Operand& def = instruction.def(i);
      if (def.reg == Register::None || !instruction.use(i).isUndef()) continue;
      Contents& contents = registers[indexOf(def.reg)];
      if (contents.goodBytes >= sizeOf(def.type)) continue;
      contents = {&instruction, uint8_t(sizeOf(def.type)), Loss::Narrow};
    }
    return;
  }
  for (const Operand& use : instruction.uses()) {
    if (use.is(OperandFlag::Last)) registers[indexOf(use.reg)] = {&instruction, 0, Loss::Killed};
  }
  for (Register reg : function.clobbers(instruction)) {
    registers[indexOf(reg)] = {&instruction, 0, Loss::Clobbered};
  }
  for (const Operand& def : instruction.defs()) {
    if (def.reg == Register::None) continue;
    registers[indexOf(def.reg)] =
        def.is(OperandFlag::Last) ? Contents{&instruction, 0, Loss::Dead}
                                  : Contents{&instruction, uint8_t(sizeOf(def.type)), Loss::Narrow};
  }
}

bool keepWorst(RegisterFile& known, const RegisterFile& arriving) {
  bool changed = false;
  for (unsigned i = 0; i < kMaxRegisters; ++i) {
    if (arriving[i].goodBytes >= known[i].goodBytes) continue;
    known[i] = arriving[i];
    changed = true;
  }
  return changed;
}

IdVector<BlockId, RegisterFile> findContentsOnEntry(const Function& function,
                                                    std::span<const BlockId> order) {
  RegisterFile unvisited;
  unvisited.fill({.goodBytes = UINT8_MAX});
  IdVector<BlockId, RegisterFile> onEntry(function.blockCount(), unvisited);
  IdVector<BlockId, uint8_t> isStale(function.blockCount());
  onEntry[function.entry()] = {};
  isStale[function.entry()] = true;

  for (bool changed = true; std::exchange(changed, false);) {
    for (BlockId block : order) {
      if (!std::exchange(isStale[block], false)) continue;
      RegisterFile registers = onEntry[block];
      for (const Instruction& instruction : function.block(block).instructions()) {
        execute(function, instruction, registers);
      }
      for (Edge edge : function.block(block).successors) {
        if (keepWorst(onEntry[edge.block], registers)) isStale[edge.block] = changed = true;
      }
    }
  }
  return onEntry;
}

void reportRead(Report& report, const Instruction& user, const Operand& use, Contents contents) {
  Site site(user, &use, contents.cause);
  if (contents.loss == Loss::NeverWritten) {
    return report.add("unwritten", site, "on some path nothing has written ", use.reg, ", where ",
                      use, " should be");
  }
  const OpcodeInfo& info = report.function.info(*contents.cause);
  std::string_view culprit = info.is(Trait::Call) ? "call" : info.name;
  auto blame = [&](std::string_view rule, const auto&... deed) {
    report.add(rule, site, "the ", culprit, " in block ", contents.cause->block, deed...);
  };
  switch (contents.loss) {
    case Loss::Clobbered:
      return blame("clobbered", " clobbered ", use.reg, ", where ", use, " should be");
    case Loss::Killed: return blame("kill", " marks ", use.reg, " 'kill', but it is read again");
    case Loss::Dead: return blame("dead", " marks ", use.reg, " 'dead', but it is read");
    default:
      return blame("too-wide", " wrote ", 8 * contents.goodBytes, " bits of ", use.reg, ", but ",
                   bitsOf(use.type), " are read as ", use);
  }
}

}  // namespace

void checkRegisters(Report& report, Analyses& analyses) {
  const Function& function = report.function;
  auto onEntry = findContentsOnEntry(function, analyses.reversePostOrder());
  for (BlockId block : analyses.reversePostOrder()) {
    RegisterFile& registers = onEntry[block];
    for (const Instruction& instruction : function.block(block).instructions()) {
      for (const Operand& use : instruction.uses()) {
        if (use.reg == Register::None || use.is(OperandFlag::Undef)) continue;
        const Contents& contents = registers[indexOf(use.reg)];
        if (contents.goodBytes < sizeOf(use.type)) reportRead(report, instruction, use, contents);
      }
      execute(function, instruction, registers);
    }
  }
}

}  // namespace minicc::verifier
