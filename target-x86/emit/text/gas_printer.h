// Spells functions in the AT&T syntax of the GNU assembler.
#pragma once

#include <string>
#include <vector>

#include "target-x86/emit/output.h"

namespace minicc::x86 {

/// The text from `offset` on is inline assembly that was written at `location`.
struct AssemblyOrigin {
  size_t offset;
  Location location;
};

/// Appends `bytes` in double quotes, with escapes.
void appendGasString(std::string& text, std::string_view bytes);

class GasPrinter {
 public:
  GasPrinter(const Module& module, std::string& text) : module_(module), text_(text) {}

  void name(Anchor anchor);
  /// One or more lines. It takes every mnemonic but InlineAsm.
  void instruction(const NativeInstruction& instruction);
  /// Fills in the operands of a template. Throws a CompileError at one that it cannot.
  void inlineAsm(const NativeAsm& inlineAsm, Location location);
  /// From the function's symbol to its size.
  std::vector<AssemblyOrigin> function(const Emission& emission, uint32_t index,
                                       const FunctionMarks& marks);

 private:
  void label(Anchor anchor);
  void reference(const NativeOperand& operand);
  void memory(const NativeOperand& operand);
  void operand(const NativeOperand& operand);
  void mnemonic(const NativeInstruction& instruction);
  void pseudoInstruction(const NativeInstruction& instruction);
  void startUnwindRules(const NativeCode& code, bool isLoaded);
  void lineRow(const LineRow& row);
  /// Returns whether the modifier suits the operand.
  bool modifiedOperand(char modifier, const NativeOperand& operand);

  const Module& module_;
  std::string& text_;
  uint32_t function_ = 0;
  uint32_t inlineAsmCount_ = 0;
};

}  // namespace minicc::x86
