// All that is kept of a function once it has been through the pipeline.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "target-x86/emit/debug/trace.h"
#include "target-x86/emit/encode/machine_code.h"

namespace minicc::x86 {

/// What verbose assembly says about one instruction.
struct Note {
  Location location;
  std::string comment;
};

struct PreparedFunction {
  SymbolId symbol;
  Location location;
  uint32_t alignment = 1;
  /// Absent if the output is text, or if MC has to parse it, as for inline assembly.
  std::optional<MachineCode> machineCode;
  /// It keeps its instructions only in that case, and their `origin` no longer means anything.
  NativeCode code;
  std::vector<Location> asmLocations;  ///< Of each of `code.inlineAsms`.
  std::vector<Note> notes;             ///< One for each instruction, or none.
  Trace trace;
};

/// Such a template only steers the optimizer.
inline bool isBlank(const NativeAsm& inlineAsm) {
  return inlineAsm.text.find_first_not_of(" \t\n") == std::string_view::npos;
}

}  // namespace minicc::x86
