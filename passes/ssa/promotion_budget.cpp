// A value costs time in every block where it is live, and may need a phi operand on every edge.
// Generated code can have thousands of variables that are each live across thousands of edges:
//
//     t1 = make(); if (!t1) goto error;        error:
//     t2 = make(); if (!t2) goto error;          t1 = phi 0, t1, t1, ...
//     ...                                        t2 = phi 0, 0, t2, ...
//
// Few of them could have registers anyway. So each slot's live range is measured in edges. Its own
// accesses pay for a short one, and the long ones share a budget, the busiest slots first.

#include "passes/ssa/promotion_budget.h"

#include <algorithm>

namespace minicc {

namespace {

constexpr int64_t kEdgesForAccess = 8;
/// The budget lets about as many variables be live everywhere as there are registers...
constexpr int64_t kLiveEverywhere = 24;
/// ...and adds so much that functions written by hand do not come near it.
constexpr int64_t kSpareEdges = 30'000;

struct Access {
  BlockId block;
  bool isWrite;
};
using Accesses = std::vector<Access>;

/// The first access to each piece in each block. A block that writes it later is listed again.
std::vector<Accesses> accessesOfPieces(const SlotPieces& cut) {
  std::vector<Accesses> lists(cut.pieces.size());
  for (const Instruction* access : cut.accesses) {
    bool isScalar = access->opcode == Opcode::Load || access->opcode == Opcode::Store;
    int64_t size = isScalar ? sizeOf(access->type) : access->use(2).number;
    for (uint32_t i = access->useCount(); i-- > 0;) {
      const Operand& address = access->use(i);
      if (!address.isSlot()) continue;
      bool isWrite = isScalar ? access->opcode == Opcode::Store : i == 0;
      const SlotPieces::Range& range = cut.ranges[address.slot()];
      for (uint32_t k = range.first; k < range.first + range.count; ++k) {
        if (cut.pieces[k].end() <= address.number || cut.pieces[k].offset >= address.number + size)
          continue;
        if (isWrite || lists[k].empty() || lists[k].back().block != access->block)
          lists[k].push_back({access->block, isWrite});
      }
    }
  }
  return lists;
}

class LiveRangeMeter {
 public:
  explicit LiveRangeMeter(const Function& function)
      : function_(function), writtenIn_(function.blockCount()), liveInto_(function.blockCount()) {}

  /// The edges on which a piece is live. Counting stops soon after `limit`.
  int64_t measure(const Accesses& accesses, int64_t limit) {
    ++piece_;
    pending_.clear();
    for (auto [block, isWrite] : accesses)
      isWrite ? void(writtenIn_[block] = piece_) : reach(block);
    int64_t edges = 0;
    for (size_t next = 0; next < pending_.size() && edges <= limit; ++next) {
      const auto& predecessors = function_.block(pending_[next]).predecessors;
      edges += predecessors.size();
      if (edges > limit) break;
      for (Edge edge : predecessors) {
        if (writtenIn_[edge.block] != piece_) reach(edge.block);
      }
    }
    return edges;
  }

 private:
  void reach(BlockId block) {
    if (std::exchange(liveInto_[block], piece_) != piece_) pending_.push_back(block);
  }

  const Function& function_;
  uint32_t piece_ = 0;  ///< The tables hold the last piece of which they were true.
  IdVector<BlockId, uint32_t> writtenIn_;
  IdVector<BlockId, uint32_t> liveInto_;
  std::vector<BlockId> pending_;
};

void dropUnusedPieces(SlotPieces& cut) {
  std::vector<Piece> kept;
  for (SlotPieces::Range& range : cut.ranges) {
    auto first = cut.pieces.begin() + std::exchange(range.first, kept.size());
    kept.insert(kept.end(), first, first + range.count);
  }
  cut.pieces = std::move(kept);
}

}  // namespace

void keepWithinBudget(const Function& function, SlotPieces& cut) {
  int64_t edges = 0;
  if (cut.pieces.size() <= kLiveEverywhere) return;
  for (BlockId block : function.blocks()) edges += function.block(block).predecessors.size();
  int64_t budget = kSpareEdges + kLiveEverywhere * edges;
  if (edges * int64_t(cut.pieces.size()) <= budget) return;

  std::vector<Accesses> accesses = accessesOfPieces(cut);
  std::vector<SlotPieces::Range*> slots;
  for (SlotPieces::Range& range : cut.ranges) {
    if (range.count != 0) slots.push_back(&range);
  }
  std::ranges::stable_sort(slots, std::greater(),
                           [&](const auto* slot) { return accesses[slot->first].size(); });
  LiveRangeMeter meter(function);
  for (SlotPieces::Range* slot : slots) {
    for (uint32_t k = slot->first; k < slot->first + slot->count; ++k) {
      int64_t own = kEdgesForAccess * accesses[k].size();
      int64_t excess = meter.measure(accesses[k], own + budget) - own;
      if (excess > budget) {
        slot->count = 0;
        slot->obstacle = "too many variables are live across too many branches";
        slot->location = function.location;
      }
      budget -= std::clamp<int64_t>(excess, 0, budget);
    }
  }
  dropUnusedPieces(cut);
}

}  // namespace minicc
