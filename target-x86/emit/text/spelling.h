// The words that both assembly languages share, and the lines that are only comments.
#pragma once

#include <string>
#include <string_view>

#include "mir/support/source_manager.h"
#include "target-x86/emit/output.h"

namespace minicc::x86 {

/// "eax" for the low four bytes of rax.
std::string_view registerName(Register reg, unsigned size);
std::string_view sectionTypeName(Section::Type type);
std::string_view visibilityName(Visibility visibility);

/// Intel's name for an instruction: "cmovne", "addsd", "cvtsi2ss".
void appendMnemonic(std::string& text, const NativeInstruction& instruction);

/// Like `instruction`, with the operands that the encoder gives it.
NativeInstruction asEncoded(const NativeInstruction& instruction);

/// "+8", "-8", or nothing for 0.
void appendOffset(std::string& text, int64_t offset);

/// Says of each label whether anything refers to it.
std::vector<bool> findUsedLabels(const NativeCode& code);

/// Writes the comments of verbose assembly. Whatever the source holds stays inside them.
class Commentator {
 public:
  Commentator(const PreparedFunction& function, const SourceManager& sources,
              std::string_view opening)
      : notes_(function.notes), sources_(sources), opening_(opening) {}

  /// Writes the line of source that instruction `index` comes from, unless it is the last shown.
  void before(std::string& text, size_t index);
  /// Adds the instruction's comment to the line that it wrote, from `start` on, if any.
  void after(std::string& text, size_t index, size_t start) const;

 private:
  void appendComment(std::string& text, std::string_view comment) const;

  std::span<const Note> notes_;
  const SourceManager& sources_;
  std::string_view opening_;
  SourcePosition shown_;
};

}  // namespace minicc::x86
