// A store is dead if every path from it overwrites its bytes, or ends their life, before anything
// may read them.
//
//     store 0, [p]      dead                  store %x, [$buffer]      dead
//     store %x, [q]                           return
//     store 1, [p]
//
// The search goes forwards from each store, for a bounded number of steps. Stores to a slot that is
// never read need no search.

#include "passes/scalar/dead_stores.h"

#include <vector>

#include "passes/analysis/alias_analysis.h"

namespace minicc {

namespace {

/// How many instructions and edges one search may pass.
constexpr int kSearchSteps = 96;

bool isPlainStore(const Instruction& instruction) {
  const OpcodeInfo& info = genericInfo(instruction.opcode);
  return info.is(Trait::PlainAccess) && info.is(Trait::Stores) && !instruction.access().isOrdered();
}

class DeadStores {
 public:
  DeadStores(Function& function, PassContext& context)
      : function_(function),
        aliases_(function, context),
        isRead_(function.slots.size()),
        lastSearchOf_(function.blockCount()) {
    if (!function.slots.empty()) findReadSlots();
  }

  /// Of the latest store that was asked about.
  Origin origin() const { return place_.origin; }

  bool isDead(const Instruction& store) {
    place_ = aliases_.placeOf(store);
    bool isLocal = place_.origin.kind == Origin::Slot;
    if (isLocal && !aliases_.escapes(place_.origin) && !isRead_[SlotId(place_.origin.id)])
      return true;

    stepsLeft_ = kSearchSteps;
    hasEnd_ = false;
    pending_.assign(1, store.next);
    while (!pending_.empty()) {
      const Instruction* start = pending_.back();
      pending_.pop_back();
      if (!follow(start, store)) return false;
    }
    return hasEnd_;
  }

 private:
  void findReadSlots() {
    for (BlockId block : function_.blocks()) {
      for (const Instruction& instruction : function_.block(block).instructions()) {
        if (!function_.readsMemory(instruction)) continue;
        for (const Operand& use : instruction.uses()) {
          Origin origin = aliases_.originOf(use);
          bool isWritten = isPlainStore(instruction) && &use == instruction.address();
          if (origin.kind == Origin::Slot && !isWritten) isRead_[SlotId(origin.id)] = true;
        }
      }
    }
  }

  /// Follows one block. Returns false if the store may be needed.
  bool follow(const Instruction* at, const Instruction& store) {
    const Instruction* pointerDefinition = function_.definition(place_.address);
    for (; at->next; at = at->next) {
      // Past its definition, the pointer means another place.
      if (--stepsLeft_ < 0 || at == pointerDefinition || aliases_.mayRead(*at, place_))
        return false;
      if (at != &store && isPlainStore(*at) && aliases_.placeOf(*at).covers(place_))
        return hasEnd_ = true;
    }
    const Block& block = function_.blockOf(*at);
    if (block.successors.empty()) return hasEnd_ = place_.origin.kind == Origin::Slot;
    stepsLeft_ -= int(block.successors.size());
    if (stepsLeft_ < 0) return false;
    for (Edge edge : block.successors) {
      if (std::exchange(lastSearchOf_[edge.block], store.id) != store.id)
        pending_.push_back(function_.block(edge.block).first);
    }
    return true;
  }

  Function& function_;
  AliasAnalysis aliases_;
  IdVector<SlotId, uint8_t> isRead_;

  // The current search.
  Place place_;
  int stepsLeft_ = 0;
  bool hasEnd_ = false;  ///< Some path does more than loop for ever.
  IdVector<BlockId, InstructionId> lastSearchOf_;
  std::vector<const Instruction*> pending_;
};

}  // namespace

void removeDeadStores(Function& function, PassContext& context) {
  std::optional<DeadStores> stores;
  for (BlockId block : context.analyses.reversePostOrder()) {
    for (Instruction& instruction : function.block(block).instructions()) {
      if (!isPlainStore(instruction)) continue;
      if (!stores) stores.emplace(function, context);
      if (!stores->isDead(instruction)) continue;
      context.remarks.done(instruction, "store removed: nothing reads it");
      context.count("dead stores removed");
      hideFromDebuggers(function, stores->origin());
      function.erase(instruction);
    }
  }
}

}  // namespace minicc
