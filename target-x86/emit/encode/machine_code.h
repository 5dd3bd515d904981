// A function as bytes. Its jumps are settled; only its references to other things are left open.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "target-x86/emit/encode/instruction_encoder.h"

namespace minicc::x86 {

struct PlacedSymbol {
  SymbolId symbol;
  uint32_t offset;
};

struct MachineCode {
  std::string bytes;
  std::vector<Fixup> fixups;  ///< In order of offset.
  std::vector<uint32_t> labelOffsets;
  std::vector<PlacedSymbol> symbols;
  std::string unwindProgram;  ///< The instructions of its entry in .eh_frame.
};

/// Gives each AlignLoop two immediates: a boundary, and the most padding that it is worth. Returns
/// the largest boundary.
uint32_t planLoopAlignment(NativeCode& code);

/// The code must hold no inline assembly, and will have to start on its largest boundary.
MachineCode encodeFunction(const NativeCode& code);

/// Writes `size` bytes that do nothing, in few instructions.
void fillWithNops(char* bytes, uint32_t size);

}  // namespace minicc::x86
