#include "mir/ir/opcode.h"

#include "mir/ir/generic_opcodes.h"

namespace minicc {

std::span<const OpcodeInfo> genericOpcodes() { return generic_rows::kRows; }

const OpcodeInfo& genericInfo(Opcode opcode) {
  // An intrinsic passes for one vector instruction, of which nothing more is known.
  static constexpr OpcodeInfo kIntrinsic = [] {
    OpcodeInfo row = generic_rows::kRows[size_t(Opcode::VectorSelect)];
    row.traits = {};
    return row;
  }();
  return isGeneric(opcode) ? generic_rows::kRows[size_t(opcode)] : kIntrinsic;
}

}  // namespace minicc
