// The line table of functions whose bytes are known. MC would make a label and a fragment for each
// row, to learn distances that are at hand here.
#pragma once

#include <llvm/MC/MCDwarf.h>
#include <llvm/MC/MCStreamer.h>

#include "target-x86/emit/output.h"

namespace minicc::x86 {

class LineTable {
 public:
  LineTable(llvm::MCContext& context, std::string_view folder, std::span<const std::string> files);

  /// Adds a sequence of rows, for the function at `address`.
  void add(const llvm::MCExpr* address, const MachineCode& code, std::span<const LineRow> rows);
  void writeTo(llvm::MCStreamer& streamer) const;

 private:
  struct Sequence {
    const llvm::MCExpr* address;
    llvm::SmallVector<char, 0> program;
  };

  llvm::MCContext& context_;
  llvm::MCDwarfLineTableHeader header_;
  std::vector<Sequence> sequences_;
};

}  // namespace minicc::x86
