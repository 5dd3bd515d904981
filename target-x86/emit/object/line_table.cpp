#include "target-x86/emit/object/line_table.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/Support/LEB128.h>

namespace minicc::x86 {

using namespace llvm::dwarf;

LineTable::LineTable(llvm::MCContext& context, std::string_view folder,
                     std::span<const std::string> files)
    : context_(context) {
  header_.setRootFile(folder, files[0], {}, {});
  for (size_t i = 1; i < files.size(); ++i) {
    llvm::StringRef directory, name = files[i];
    llvm::cantFail(header_.tryGetFile(directory, name, {}, {}, /*DwarfVersion=*/4, i));
  }
}

// A row is given by what has changed since the last: the file and the column by opcodes of their
// own, and then the line and the address together.
void LineTable::add(const llvm::MCExpr* address, const MachineCode& code,
                    std::span<const LineRow> rows) {
  if (rows.empty()) return;
  llvm::SmallVector<char, 0>& program = sequences_.emplace_back(Sequence{address, {}}).program;
  auto change = [&](LineNumberOps opcode, uint32_t from, uint32_t to) {
    if (from == to) return;
    uint8_t bytes[8] = {uint8_t(opcode)};
    program.append(bytes, bytes + 1 + llvm::encodeULEB128(to, bytes + 1));
  };
  LineRow last{.label = 0, .file = 1, .line = 1, .column = 0, .isPrologueEnd = false};
  uint32_t offset = 0;
  for (const LineRow& row : rows) {
    uint32_t next = code.labelOffsets[row.label];
    change(DW_LNS_set_file, last.file, row.file);
    change(DW_LNS_set_column, last.column, row.column);
    if (row.isPrologueEnd) program.push_back(DW_LNS_set_prologue_end);
    llvm::MCDwarfLineAddr::encode(context_, {}, int64_t{row.line} - last.line, next - offset,
                                  program);
    last = row;
    offset = next;
  }
  constexpr int64_t kEndOfSequence = INT64_MAX;
  llvm::MCDwarfLineAddr::encode(context_, {}, kEndOfSequence, code.bytes.size() - offset, program);
}

void LineTable::writeTo(llvm::MCStreamer& streamer) const {
  constexpr char kAddressSize = 8;
  constexpr char kSetAddress[] = {DW_LNS_extended_op, 1 + kAddressSize, DW_LNE_set_address};
  streamer.switchSection(context_.getObjectFileInfo()->getDwarfLineSection());
  std::optional<llvm::MCDwarfLineStr> noStringTable;
  llvm::MCSymbol* end = header_.Emit(&streamer, {}, noStringTable).second;
  for (const auto& [address, program] : sequences_) {
    streamer.emitBytes({kSetAddress, sizeof kSetAddress});
    streamer.emitValue(address, kAddressSize);
    streamer.emitBytes({program.data(), program.size()});
  }
  streamer.emitLabel(end);
}

}  // namespace minicc::x86
