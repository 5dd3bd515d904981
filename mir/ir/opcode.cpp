#include "mir/ir/opcode.h"

#include <cassert>

#include "mir/ir/generic_opcodes.h"

namespace minicc {

std::span<const OpcodeInfo> genericOpcodes() { return generic_rows::kRows; }

const OpcodeInfo& genericInfo(Opcode opcode) {
  assert(isGeneric(opcode));
  return generic_rows::kRows[size_t(opcode)];
}

}  // namespace minicc
