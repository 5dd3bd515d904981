// The bytes of .eh_frame, which tells an unwinder how to find the caller from any instruction.
#pragma once

#include <cstdint>
#include <string>

#include "target-x86/native/native.h"

namespace minicc::x86 {

/// Writes one function's rules as DWARF's call frame instructions.
class UnwindProgram {
 public:
  explicit UnwindProgram(std::string& bytes) : bytes_(bytes) {}

  /// `rule` is one of the Cfi mnemonics, and holds from `offset` on.
  void add(const NativeInstruction& rule, uint32_t offset);

 private:
  void advanceTo(uint32_t offset);

  std::string& bytes_;
  uint32_t offset_ = 0;
  Register frameRegister_ = kRsp;
};

/// One entry with what all functions share, then one for each function.
class UnwindTable {
 public:
  static constexpr uint32_t kAlignment = 8;

  UnwindTable();

  /// Returns the offset of four bytes that are to hold the distance from there to the function.
  uint32_t add(uint32_t codeSize, std::string_view program);
  const std::string& bytes() const { return bytes_; }

 private:
  void addEntry(std::string_view head, std::string_view program);

  std::string bytes_;
};

}  // namespace minicc::x86
