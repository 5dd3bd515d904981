// A slot can become values if it is only ever loaded, stored, copied or filled at known offsets.
// It is cut wherever a write begins or ends, so that no write has to merge bits into a piece:
//
//     struct { double d; int n; char c; }     0       8    12 13  15 16
//     stores to d, n and c                    |-------|----|--|
//     memset of the whole                     |----------------------|
//     pieces                                  |  f64  |i32 |i8|i16|i8|
//
// A load cuts too, unless that would split what one store writes: reading half of a double is a
// shift. Slots that are copied to one another share their cuts. Each set of offsets is one word.
// Nothing cuts a vector: its lanes and halves are inserted and extracted.

#include "passes/ssa/slot_pieces.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "passes/analysis/code_size.h"

namespace minicc {

namespace {

/// One bit for each offset in a slot.
using Offsets = uint64_t;
static_assert(kLargestPromotedSlot == std::numeric_limits<Offsets>::digits);
/// More than this many would not fit in registers anyway, and copies of the whole would be long.
constexpr uint32_t kMostPieces = 16;
/// How often cuts are passed along all copies between slots. Fewer cuts only cost some shifts.
constexpr unsigned kSharingRounds = 2;

Offsets below(int64_t end) {
  return end >= kLargestPromotedSlot ? ~Offsets{0} : (Offsets{1} << end) - 1;
}
Offsets range(int64_t begin, int64_t end) { return below(end) & ~below(begin); }
Offsets only(int64_t offset) { return range(offset, offset + 1); }

struct Usage {
  Offsets accessed = 0;
  Offsets writeCuts = 0;
  Offsets loadCuts = 0;
  Offsets insideStores = 0;
  Offsets f32Starts = 0;
  Offsets f64Starts = 0;
  Offsets v128Starts = 0;
  Offsets v256Starts = 0;
  /// Where an access begins or ends that could not be a lane: a block's, or a misaligned one.
  Offsets hardCuts = 0;
  /// The first instruction that keeps the slot in memory, and how.
  const Instruction* obstacle = nullptr;
  const char* reason = nullptr;

  Offsets cuts() const { return writeCuts | (loadCuts & ~insideStores); }
  void keepInMemory(const Instruction& instruction, const char* why) {
    if (obstacle) return;
    obstacle = &instruction;
    reason = why;
  }
};

class SlotCutter {
 public:
  explicit SlotCutter(Function& function) : function_(function), usages_(function.slots.size()) {}

  SlotPieces run() {
    findAccesses();
    for (unsigned round = 0; round < kSharingRounds; ++round) {
      for (const Instruction* copy : copies_) {
        shareCuts(copy->use(0), copy->use(1), copy->use(2).number);
        shareCuts(copy->use(1), copy->use(0), copy->use(2).number);
      }
      std::ranges::reverse(copies_);
    }
    result_.ranges.assign(usages_.size());
    for (uint32_t i = 0; i < usages_.size(); ++i) cut(SlotId(i));
    return std::move(result_);
  }

 private:
  void findAccesses() {
    for (BlockId block : function_.blocks()) {
      for (Instruction* at = function_.block(block).first; at; at = at->next) {
        if (at->opcode == Opcode::Call) {
          for (SlotId root : function_.siteOf(*at).roots)
            usages_[root].keepInMemory(*at, "a collector may change it");
        }
        bool isAccess = false;
        for (const Operand& use : at->uses()) {
          if (use.isSlot()) isAccess |= noteUse(*at, use);
        }
        if (!isAccess) continue;
        result_.accesses.push_back(at);
        if (at->opcode == Opcode::CopyMemory && at->use(0).isSlot() && at->use(1).isSlot()) {
          copies_.push_back(at);
        }
      }
    }
  }

  /// Returns whether the slot may still be promoted.
  bool noteUse(const Instruction& instruction, const Operand& use) {
    Usage& usage = usages_[use.slot()];
    if (isVector(instruction.type) && function_.slots[use.slot()].size > kLargestPromotedSlot)
      result_.vectorArrays.push_back(use.slot());
    if (usage.obstacle) return false;
    bool isScalar = instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store;
    bool isBlock =
        instruction.opcode == Opcode::CopyMemory || instruction.opcode == Opcode::SetMemory;
    const Slot& slot = function_.slots[use.slot()];
    uint64_t size = isBlock ? instruction.use(2).number : sizeOf(instruction.type);
    uint64_t offset = use.number;

    if (!use.isAddress() || !(isScalar || isBlock) || slot.kind != SlotKind::Local) {
      usage.keepInMemory(instruction, "its address is needed");
    } else if (slot.size > kLargestPromotedSlot) {
      usage.keepInMemory(instruction, "it is too large");
    } else if (instruction.access().isOrdered()) {
      usage.keepInMemory(instruction, "an access is volatile or atomic");
    } else if (offset > slot.size || size > slot.size - offset) {
      usage.keepInMemory(instruction, "an access is out of bounds");
    } else {
      noteAccess(usage, instruction, use.number, use.number + size);
    }
    return !usage.obstacle;
  }

  static void noteAccess(Usage& usage, const Instruction& instruction, int64_t begin, int64_t end) {
    usage.accessed |= range(begin, end);
    (instruction.opcode == Opcode::Load ? usage.loadCuts : usage.writeCuts) |=
        only(begin) | only(end);
    if (instruction.opcode == Opcode::Store) usage.insideStores |= range(begin + 1, end);
    if (instruction.type == Type::F32) usage.f32Starts |= only(begin);
    if (instruction.type == Type::F64) usage.f64Starts |= only(begin);
    if (instruction.type == Type::V128) usage.v128Starts |= only(begin);
    if (instruction.type == Type::V256) usage.v256Starts |= only(begin);
    if (instruction.type == Type::None || (begin & (end - begin - 1)) != 0)
      usage.hardCuts |= only(begin) | only(end);
  }

  void shareCuts(const Operand& to, const Operand& from, int64_t size) {
    const Usage& source = usages_[from.slot()];
    Usage& target = usages_[to.slot()];
    if (source.obstacle || target.obstacle || size == 0) return;
    auto moved = [&](Offsets offsets) {
      return (offsets >> from.number & below(size)) << to.number;
    };
    target.loadCuts |= moved(source.cuts());
    target.f32Starts |= moved(source.f32Starts);
    target.f64Starts |= moved(source.f64Starts);
    auto whole = [&](Type type) { return range(to.number, to.number + size + 1 - sizeOf(type)); };
    if (size >= sizeOf(Type::V128))
      target.v128Starts |= moved(source.v128Starts) & whole(Type::V128);
    if (size >= sizeOf(Type::V256))
      target.v256Starts |= moved(source.v256Starts) & whole(Type::V256);
  }

  /// Whether each vector is aligned, and is accessed only as a whole, by halves or by lanes.
  static bool hasCleanVectors(const Usage& usage) {
    for (auto [starts, size] : {std::pair(usage.v128Starts, 16), std::pair(usage.v256Starts, 32)}) {
      for (; starts; starts &= starts - 1) {
        int begin = std::countr_zero(starts);
        if (begin % size != 0 || (usage.hardCuts & range(begin + 1, begin + size))) return false;
      }
    }
    return true;
  }

  void cut(SlotId slot) {
    const Usage& usage = usages_[slot];
    if (usage.obstacle) {
      result_.ranges[slot] = {.obstacle = usage.reason, .location = usage.obstacle->location};
      return;
    }
    if (!hasCleanVectors(usage)) {
      result_.ranges[slot].obstacle = "an access cuts through a vector";
      return;
    }
    uint32_t first = result_.pieces.size();
    for (Offsets rest = usage.accessed; rest;) {
      unsigned begin = std::countr_zero(rest);
      unsigned end = std::countr_zero((usage.cuts() | usage.v128Starts | usage.v256Starts | ~rest) &
                                      ~below(begin + 1));
      unsigned size = std::bit_floor(std::min(end - begin, 8U));
      bool isFloat = size >= 4 && only(begin) & (size == 4 ? usage.f32Starts : usage.f64Starts);
      Type type = !isFloat ? integerOfSize(size) : size == 4 ? Type::F32 : Type::F64;
      if (only(begin) & usage.v128Starts) type = Type::V128;
      if (only(begin) & usage.v256Starts) type = Type::V256;
      result_.pieces.push_back({uint8_t(begin), type});
      rest &= ~below(begin + sizeOf(type));
    }
    uint32_t count = result_.pieces.size() - first;
    if (count <= kMostPieces) {
      result_.ranges[slot] = {first, count};
    } else {
      result_.pieces.resize(first);
      result_.ranges[slot].obstacle = "it has too many pieces";
    }
  }

  Function& function_;
  IdVector<SlotId, Usage> usages_;
  std::vector<const Instruction*> copies_;  ///< From one slot to another.
  SlotPieces result_;
};

}  // namespace

SlotPieces cutSlots(Function& function) { return SlotCutter(function).run(); }

}  // namespace minicc
