// The bytes of .eh_frame, which tells an unwinder how to find the caller from any instruction.
#pragma once

#include <cstdint>
#include <optional>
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

/// An entry for each function, and two that they share: one for functions with landing pads, which
/// names the personality routine, and one for the rest.
class UnwindTable {
 public:
  static constexpr uint32_t kAlignment = 8;

  /// Offsets of four bytes that are to hold the distance from there to something; 0 for none.
  struct Pointers {
    uint32_t function = 0;
    uint32_t callSites = 0;
    uint32_t personality = 0;
  };

  Pointers add(uint32_t codeSize, std::string_view program, bool hasLandingPads);
  const std::string& bytes() const { return bytes_; }

 private:
  uint32_t addSharedEntry(bool hasLandingPads);
  void addEntry(std::string_view head, std::string_view program);

  std::optional<uint32_t> sharedEntries_[2];  ///< By whether there are landing pads.
  std::string bytes_;
};

}  // namespace minicc::x86
