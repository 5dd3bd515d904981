#pragma once

#include "mir/ir/function.h"

namespace minicc {

/// The phi that a switch tests, extended or not: in a loop, the state of a state machine. Null for
/// any other terminator.
inline const Instruction* statePhiOf(const Function& function, const Instruction& terminator) {
  if (terminator.opcode != Opcode::Switch) return nullptr;
  const Instruction* source = function.definition(terminator.use(0));
  if (source && (source->opcode == Opcode::ZExt || source->opcode == Opcode::SExt))
    source = function.definition(source->use(0));
  return source && source->isPhi() ? source : nullptr;
}

}  // namespace minicc
