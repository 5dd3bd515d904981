// Encodes a function, and gives each jump the shortest form that reaches its label.
//
// The sizes of jumps and of padding depend on one another, so they are first left out as gaps
// between runs of finished bytes:
//
//     raw     ████████│██████│████████████│███
//     final   ████████ jne ██████ nop nop ████████████ jmp ███
//
// Every jump starts short. One that does not reach becomes long, which may put others out of reach,
// and so on until nothing changes. Each round is linear in the number of gaps.

#include "target-x86/emit/encode/machine_code.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "target-x86/emit/encode/unwind_table.h"
#include "target-x86/emit/mnemonics.h"

namespace minicc::x86 {

namespace {

constexpr uint32_t kShortJumpSize = 2;
/// Real code settles in a few rounds. A chain of jumps that are each just in reach could take one
/// round for each; after this many, all of them are made long.
constexpr unsigned kMaxRounds = 32;

/// A loop that fits in a cache line is fetched in one go, if it does not straddle two.
constexpr uint32_t kCacheLine = 64;
/// A longer loop starts on a decoder's window, if that is near.
constexpr uint32_t kDecodeWindow = 16, kMaxWindowPadding = 10;

bool isJumpToLabel(const NativeInstruction& instruction) {
  return instruction.operands[0].kind == NativeKind::Label &&
         instruction.mnemonic != Mnemonic::Label;
}

/// The size of the loop whose head is the first of `code`, or 0 if it exceeds a cache line.
uint32_t sizeOfSmallLoop(std::span<const NativeInstruction> code) {
  uint8_t buffer[kCacheLine + kMaxEncodingSize];
  std::vector<Fixup> fixups;
  InstructionEncoder encoder(buffer, fixups);
  std::vector<uint32_t> headLabels;
  uint32_t jumpBytes = 0;
  uint32_t loopSize = 0;
  for (const NativeInstruction& instruction : code) {
    uint32_t size = encoder.size() + jumpBytes;
    uint32_t label = instruction.operands[0].id;
    if (size >= kCacheLine || instruction.mnemonic == Mnemonic::AlignLoop) break;
    if (instruction.mnemonic == Mnemonic::Label) {
      if (size == 0) headLabels.push_back(label);
    } else if (isJumpToLabel(instruction)) {
      jumpBytes += kShortJumpSize;
      if (std::ranges::count(headLabels, label)) loopSize = size + kShortJumpSize;
    } else if (!isPseudo(instruction.mnemonic)) {
      encoder.encode(instruction);
    }
  }
  return loopSize <= kCacheLine ? loopSize : 0;
}

class FunctionEncoder {
 public:
  explicit FunctionEncoder(const NativeCode& code)
      : code_(code),
        raw_(std::make_unique_for_overwrite<uint8_t[]>((code.instructions.size() + 1) *
                                                       kMaxEncodingSize)),
        labels_(code.labelCount) {}

  MachineCode run() {
    encodeRaw();
    for (unsigned round = 0; relax(round >= kMaxRounds); ++round) {
    }
    copyWithGapsFilled();
    placeMarks();
    return std::move(result_);
  }

 private:
  struct Position {
    uint32_t raw = 0;
    uint32_t gapsBefore = 0;
  };
  struct Gap {
    const NativeInstruction* instruction;  ///< A jump, or AlignLoop.
    uint32_t raw;
    uint32_t size;
  };
  struct Mark {
    const NativeInstruction* instruction;
    Position position;
  };

  void encodeRaw() {
    gaps_.reserve(code_.labelCount);
    InstructionEncoder encoder(raw_.get(), result_.fixups);
    for (const NativeInstruction& instruction : code_.instructions) {
      auto here = [&] { return Position{encoder.size(), uint32_t(gaps_.size())}; };
      if (instruction.mnemonic == Mnemonic::Label) {
        labels_[instruction.operands[0].id] = here();
      } else if (instruction.operands[0].kind == NativeKind::Label ||
                 instruction.mnemonic == Mnemonic::AlignLoop) {
        gaps_.push_back({&instruction, encoder.size(), kShortJumpSize});
      } else if (!isPseudo(instruction.mnemonic) || instruction.mnemonic == Mnemonic::ThreadCall) {
        encoder.encode(instruction);
      } else {
        marks_.push_back({&instruction, here()});
      }
    }
    rawSize_ = encoder.size();
    shifts_.resize(gaps_.size() + 1);
  }

  uint32_t offsetOf(Position position) const { return position.raw + shifts_[position.gapsBefore]; }

  /// From the end of the jump in gap `index` to its label.
  int64_t distanceOf(uint32_t index) const {
    const Gap& jump = gaps_[index];
    return int64_t(offsetOf(labels_[jump.instruction->operands[0].id])) -
           offsetOf({jump.raw, index + 1});
  }

  /// Lays the code out, and lengthens the jumps that fall short. Returns whether there were any.
  bool relax(bool lengthenAll) {
    for (uint32_t i = 0; i < gaps_.size(); ++i) {
      Gap& gap = gaps_[i];
      if (gap.instruction->mnemonic == Mnemonic::AlignLoop) {
        const auto& [boundary, limit, unused] = gap.instruction->operands;
        uint32_t padding = -offsetOf({gap.raw, i}) & (boundary.number - 1);
        gap.size = padding <= limit.number ? padding : 0;
      }
      shifts_[i + 1] = shifts_[i] + gap.size;
    }
    bool hasChanged = false;
    for (uint32_t i = 0; i < gaps_.size(); ++i) {
      Gap& gap = gaps_[i];
      if (gap.size != kShortJumpSize || gap.instruction->mnemonic == Mnemonic::AlignLoop) continue;
      if (int64_t distance = distanceOf(i); lengthenAll || distance != int8_t(distance)) {
        gap.size = gap.instruction->mnemonic == Mnemonic::Jmp ? 5 : 6;
        hasChanged = true;
      }
    }
    return hasChanged;
  }

  void fillGap(uint32_t index, char* bytes) const {
    const Gap& gap = gaps_[index];
    Mnemonic mnemonic = gap.instruction->mnemonic;
    if (mnemonic == Mnemonic::AlignLoop) return fillWithNops(bytes, gap.size);
    auto distance = int32_t(distanceOf(index));
    auto condition = unsigned(gap.instruction->code);
    if (gap.size == kShortJumpSize) {
      bytes[0] = char(mnemonic == Mnemonic::Jmp ? 0xeb : 0x70 + condition);
      bytes[1] = char(distance);
      return;
    }
    uint32_t opcode = infoOf(mnemonic).opcode + condition;
    if (opcode > 0xff) *bytes++ = char(opcode >> 8);
    *bytes++ = char(opcode);
    std::memcpy(bytes, &distance, sizeof distance);
  }

  void copyWithGapsFilled() {
    result_.bytes.resize(rawSize_ + shifts_.back());
    auto fixup = result_.fixups.begin();
    uint32_t from = 0;
    for (uint32_t i = 0; i <= gaps_.size(); ++i) {
      uint32_t to = i < gaps_.size() ? gaps_[i].raw : rawSize_;
      char* shifted = result_.bytes.data() + shifts_[i];
      std::memcpy(shifted + from, raw_.get() + from, to - from);
      for (; fixup != result_.fixups.end() && fixup->offset < to; ++fixup) {
        fixup->offset += shifts_[i];
      }
      if (i < gaps_.size()) fillGap(i, shifted + to);
      from = to;
    }
  }

  void placeMarks() {
    result_.labelOffsets.reserve(labels_.size());
    for (Position label : labels_) result_.labelOffsets.push_back(offsetOf(label));
    UnwindProgram unwind(result_.unwindProgram);
    for (auto [instruction, position] : marks_) {
      if (instruction->mnemonic == Mnemonic::SymbolLabel) {
        result_.symbols.push_back({instruction->operands[0].symbol(), offsetOf(position)});
      } else if (instruction->mnemonic != Mnemonic::InlineAsm) {
        unwind.add(*instruction, offsetOf(position));
      }
    }
  }

  const NativeCode& code_;
  std::unique_ptr<uint8_t[]> raw_;
  uint32_t rawSize_ = 0;
  std::vector<Position> labels_;
  std::vector<Gap> gaps_;
  std::vector<uint32_t> shifts_;  ///< The total size of the first i gaps.
  std::vector<Mark> marks_;
  MachineCode result_;
};

}  // namespace

uint32_t planLoopAlignment(NativeCode& code) {
  uint32_t largest = 1;
  for (size_t i = 0; i < code.instructions.size(); ++i) {
    NativeInstruction& align = code.instructions[i];
    if (align.mnemonic != Mnemonic::AlignLoop) continue;
    uint32_t size = sizeOfSmallLoop(std::span(code.instructions).subspan(i + 1));
    uint32_t boundary = size ? kCacheLine : kDecodeWindow;
    align.operands[0] = NativeOperand::ofImmediate(boundary);
    align.operands[1] = NativeOperand::ofImmediate(size ? size - 1 : kMaxWindowPadding);
    largest = std::max(largest, boundary);
  }
  return largest;
}

MachineCode encodeFunction(const NativeCode& code) { return FunctionEncoder(code).run(); }

void fillWithNops(char* bytes, uint32_t size) {
  static constexpr uint32_t kLongest = 10;
  static constexpr uint8_t kNops[kLongest][kLongest] = {
      {0x90},
      {0x66, 0x90},
      {0x0f, 0x1f, 0x00},
      {0x0f, 0x1f, 0x40},
      {0x0f, 0x1f, 0x44},
      {0x66, 0x0f, 0x1f, 0x44},
      {0x0f, 0x1f, 0x80},
      {0x0f, 0x1f, 0x84},
      {0x66, 0x0f, 0x1f, 0x84},
      {0x66, 0x2e, 0x0f, 0x1f, 0x84},
  };
  while (size > 0) {
    uint32_t length = std::min(size, kLongest);
    bytes = std::copy_n(kNops[length - 1], length, bytes);
    size -= length;
  }
}

}  // namespace minicc::x86
