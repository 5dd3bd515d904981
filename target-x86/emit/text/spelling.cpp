#include "target-x86/emit/text/spelling.h"

#include <algorithm>

#include "mir/support/text.h"
#include "target-x86/emit/mnemonics.h"

namespace minicc::x86 {

namespace {

// clang-format off
constexpr std::string_view kGeneralNames[][16] = {
  {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil",
   "r8b", "r9b", "r10b", "r11b", "r12b", "r13b", "r14b", "r15b"},
  {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di",
   "r8w", "r9w", "r10w", "r11w", "r12w", "r13w", "r14w", "r15w"},
  {"eax", "ecx", "edx", "ebx", "esp", "ebp", "esi", "edi",
   "r8d", "r9d", "r10d", "r11d", "r12d", "r13d", "r14d", "r15d"},
  {"rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi",
   "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15"},
};
constexpr std::string_view kSseNames[] = {
  "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
  "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
};
constexpr std::string_view kAvxNames[] = {
  "ymm0", "ymm1", "ymm2", "ymm3", "ymm4", "ymm5", "ymm6", "ymm7",
  "ymm8", "ymm9", "ymm10", "ymm11", "ymm12", "ymm13", "ymm14", "ymm15",
};
constexpr std::string_view kConditionNames[] = {
  "o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g",
};
// clang-format on

constexpr size_t kTabWidth = 8, kCommentColumn = 48;

std::string_view scalarSuffix(unsigned size) { return size == 4 ? "ss" : "sd"; }

}  // namespace

std::string_view registerName(Register reg, unsigned size) {
  if (kSseRegisters.contains(reg))
    return (size == sizeOf(Type::V256) ? kAvxNames : kSseNames)[indexOf(reg) - indexOf(xmm(0))];
  return kGeneralNames[std::countr_zero(size)][indexOf(reg)];
}

std::string_view sectionTypeName(Section::Type type) {
  switch (type) {
    case Section::Note: return "note";
    case Section::Zeros: return "nobits";
    case Section::InitArray: return "init_array";
    case Section::FiniArray: return "fini_array";
    case Section::PreinitArray: return "preinit_array";
    default: return "progbits";
  }
}

std::string_view visibilityName(Visibility visibility) {
  constexpr std::string_view kNames[] = {"default", "hidden", "protected", "internal"};
  return kNames[size_t(visibility)];
}

void appendMnemonic(std::string& text, const NativeInstruction& instruction) {
  const auto& [to, second, third] = instruction.operands;
  const NativeOperand& from = third.kind == NativeKind::None ? second : third;
  const MnemonicInfo& info = infoOf(instruction.mnemonic);
  if (info.shape == Shape::Row) {
    const InstructionRow& row = rowOf(instruction.mnemonic);
    return append(text, instruction.isVex && row.coding != InstructionRow::Vex ? "v" : "",
                  row.mnemonic());
  }
  append(text, instruction.isVex ? "v" : "", info.name);
  switch (instruction.mnemonic) {
    case Mnemonic::Set:
    case Mnemonic::Cmov:
    case Mnemonic::JumpIf: return append(text, kConditionNames[unsigned(instruction.code)]);
    case Mnemonic::Movsx: return append(text, from.size == 4 ? "d" : "");
    case Mnemonic::MovBits:
      return append(text, (kSseRegisters.contains(to.reg) ? from : to).size == 8 ? 'q' : 'd');
    case Mnemonic::IntToScalar: return append(text, "si2", scalarSuffix(to.size));
    case Mnemonic::ScalarToInt: return append(text, scalarSuffix(from.size), "2si");
    case Mnemonic::ScalarToScalar:
      return append(text, scalarSuffix(from.size), '2', scalarSuffix(to.size));
    default:
      if (info.shape == Shape::Scalar) text += scalarSuffix(operationSize(instruction));
  }
}

NativeInstruction asEncoded(const NativeInstruction& instruction) {
  NativeInstruction result = instruction;
  if (isShortMove(instruction)) result.operands[0].size = 4;
  return result;
}

void appendOffset(std::string& text, int64_t offset) {
  if (offset != 0) append(text, offset > 0 ? "+" : "", offset);
}

std::vector<bool> findUsedLabels(const NativeCode& code) {
  std::vector<bool> isUsed(code.labelCount);
  for (const NativeInstruction& instruction : code.instructions) {
    const NativeOperand& target = instruction.operands[0];
    if (target.kind == NativeKind::Label && instruction.mnemonic != Mnemonic::Label) {
      isUsed[target.id] = true;
    }
  }
  for (const NativeTable& table : code.tables) {
    for (uint32_t label : table.labels) isUsed[label] = true;
  }
  for (auto [begin, end, landingPad] : code.callSites) {
    for (uint32_t label : {begin, end, landingPad}) isUsed[label] = true;
  }
  for (const StackMap& map : code.stackMaps) isUsed[map.returnAddress] = true;
  return isUsed;
}

void Commentator::before(std::string& text, size_t index) {
  if (notes_.empty()) return;
  Location location = notes_[index].location;
  SourcePosition position = sources_.position(location);
  if (position.line == 0 || (position.line == shown_.line && position.file == shown_.file)) return;
  shown_ = position;
  appendComment(text, concat(position.file, ':', position.line, ": ", sources_.lineText(location)));
}

void Commentator::after(std::string& text, size_t index, size_t start) const {
  if (notes_.empty() || notes_[index].comment.empty()) return;
  size_t column = 0;
  if (text.size() > start) {
    text.pop_back();
    for (char c : std::string_view(text).substr(text.rfind('\n') + 1)) {
      column += c == '\t' ? kTabWidth - column % kTabWidth : 1;
    }
  }
  text.append(kCommentColumn - std::min(column, kCommentColumn - 1), ' ');
  appendComment(text, notes_[index].comment);
}

void Commentator::appendComment(std::string& text, std::string_view comment) const {
  // Generated code can have lines of any length, and each may be shown many times.
  constexpr size_t kLongest = 200;
  text += opening_;
  for (char c : comment.substr(0, kLongest)) text += uint8_t(c) < ' ' && c != '\t' ? ' ' : c;
  // NASM would join the next line to one that ends in a backslash.
  if (text.back() == '\\') text += ' ';
  text += '\n';
}

}  // namespace minicc::x86
