#include "target-x86/emit/encode/unwind_table.h"

#include <llvm/BinaryFormat/Dwarf.h>

#include "target-x86/emit/bytes.h"
#include "target-x86/emit/mnemonics.h"

namespace minicc::x86 {

using namespace llvm::dwarf;

namespace {

/// The offsets of saved registers are given in units of this.
constexpr int kDataAlignment = -8;
constexpr unsigned kReturnAddressColumn = 16;
constexpr uint32_t kLengthSize = 4, kPointerSize = 4;
constexpr unsigned kPointerEncoding = unsigned{DW_EH_PE_pcrel} | DW_EH_PE_sdata4;

}  // namespace

void UnwindProgram::add(const NativeInstruction& rule, uint32_t offset) {
  advanceTo(offset);
  Register reg = rule.operands[0].reg;
  int64_t number = rule.operands[1].number;
  if (rule.mnemonic == Mnemonic::CfiRestored) {
    appendByte(bytes_, DW_CFA_restore | dwarfNumber(reg));
  } else if (rule.mnemonic == Mnemonic::CfiSaved) {
    appendByte(bytes_, DW_CFA_offset | dwarfNumber(reg));
    appendUnsignedLeb(bytes_, number / kDataAlignment);
  } else {
    bool isSame = std::exchange(frameRegister_, reg) == reg;
    appendByte(bytes_, isSame ? DW_CFA_def_cfa_offset : DW_CFA_def_cfa);
    if (!isSame) appendByte(bytes_, dwarfNumber(reg));
    appendUnsignedLeb(bytes_, number);
  }
}

void UnwindProgram::advanceTo(uint32_t offset) {
  uint32_t distance = offset - std::exchange(offset_, offset);
  if (distance == 0) return;
  if (distance < DW_CFA_advance_loc) return appendByte(bytes_, DW_CFA_advance_loc | distance);
  unsigned sizeLog2 = distance <= UINT8_MAX ? 0 : distance <= UINT16_MAX ? 1 : 2;
  appendByte(bytes_, DW_CFA_advance_loc1 + sizeLog2);
  appendLittleEndian(bytes_, distance, 1 << sizeLog2);
}

/// Returns the offset of its pointer to the personality routine, if it has one.
uint32_t UnwindTable::addSharedEntry(bool hasLandingPads) {
  std::string head(4, '\0');  // This marks a shared entry.
  appendByte(head, 1);        // The version.
  // Its extra data: the personality, and how call-site tables and functions are pointed to.
  head += hasLandingPads ? "zPLR" : "zR";
  appendByte(head, 0);
  appendUnsignedLeb(head, 1);
  appendSignedLeb(head, kDataAlignment);
  appendByte(head, kReturnAddressColumn);
  appendUnsignedLeb(head, hasLandingPads ? 3 + kPointerSize : 1);
  uint32_t personality = 0;
  if (hasLandingPads) {
    appendByte(head, kPointerEncoding | DW_EH_PE_indirect);
    personality = bytes_.size() + kLengthSize + head.size();
    appendLittleEndian(head, 0, kPointerSize);
    appendByte(head, kPointerEncoding);
  }
  appendByte(head, kPointerEncoding);
  // On entry the frame address is rsp + 8, and the return address is just below it.
  constexpr char kOnEntry[] = {DW_CFA_def_cfa, dwarfNumber(kRsp), 8,
                               char(DW_CFA_offset | kReturnAddressColumn), 1};
  addEntry(head, {kOnEntry, sizeof kOnEntry});
  return personality;
}

UnwindTable::Pointers UnwindTable::add(uint32_t codeSize, std::string_view program,
                                       bool hasLandingPads) {
  Pointers pointers;
  std::optional<uint32_t>& shared = sharedEntries_[hasLandingPads];
  if (!shared) {
    shared = bytes_.size();
    pointers.personality = addSharedEntry(hasLandingPads);
  }
  uint32_t start = bytes_.size() + kLengthSize;
  std::string head;
  auto addPointer = [&] {
    appendLittleEndian(head, 0, kPointerSize);
    return start + head.size() - kPointerSize;
  };
  appendLittleEndian(head, start - *shared, 4);
  pointers.function = addPointer();
  appendLittleEndian(head, codeSize, 4);
  appendUnsignedLeb(head, hasLandingPads ? kPointerSize : 0);
  if (hasLandingPads) pointers.callSites = addPointer();
  addEntry(head, program);
  return pointers;
}

void UnwindTable::addEntry(std::string_view head, std::string_view program) {
  size_t size = (kLengthSize + head.size() + program.size() + kAlignment - 1) & -size_t{kAlignment};
  size_t end = bytes_.size() + size;
  appendLittleEndian(bytes_, size - kLengthSize, kLengthSize);
  bytes_ += head;
  bytes_ += program;
  bytes_.resize(end, DW_CFA_nop);
}

}  // namespace minicc::x86
