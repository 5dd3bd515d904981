// Slots whose scopes are disjoint become one, so that a frame is as large as what is in use at
// once.
//
//     slot $a size 1024 scope 0 to 1
//     slot $b size 512  scope 1 to 2     =>     slot $a size 1024
//
// A scope is a promise about the code as the front end and the inliner left it. So this runs before
// any pass moves a load or a store, and from then on those passes see one object. Largest first,
// each slot joins the first group that has a gap for it: n log n in the slots, and one walk.

#include "passes/scalar/share_slots.h"

#include <algorithm>
#include <map>

#include "passes/analysis/alias_analysis.h"

namespace minicc {

namespace {

/// A slot tries only this many of the largest groups.
constexpr size_t kMostGroups = 64;
/// Up to this size, unrolling may yet turn an array that does not escape into values.
constexpr uint64_t kLargestPromoted = 64;

struct Group {
  SlotId leader;
  uint32_t depth;
  bool escapes;  ///< A slot that does not escape would lose that by joining one that does.
  std::map<uint32_t, uint32_t> beginOfEnd;

  bool hasGapFor(SlotScope scope) const {
    auto next = beginOfEnd.upper_bound(scope.begin);
    return depth == scope.depth && (next == beginOfEnd.end() || next->second >= scope.end);
  }
};

/// The slots that have a scope and that the code names, largest first.
std::vector<SlotId> findCandidates(const Function& function) {
  std::vector<SlotId> candidates;
  IdVector<SlotId, uint8_t> isSeen(function.slots.size());
  for (BlockId block : function.blocks()) {
    for (const Instruction& instruction : function.block(block).instructions()) {
      for (const Operand& use : instruction.uses()) {
        if (use.isSlot() && function.slots[use.slot()].scope &&
            !std::exchange(isSeen[use.slot()], true))
          candidates.push_back(use.slot());
      }
    }
  }
  std::ranges::stable_sort(candidates, std::greater(),
                           [&](SlotId id) { return function.slots[id].size; });
  return candidates;
}

/// For each slot of a group of several, its leader.
IdVector<SlotId, SlotId> formGroups(Function& function, PassContext& context,
                                    const AliasAnalysis& aliases) {
  IdVector<SlotId, SlotId> leaders(function.slots.size());
  std::vector<Group> groups;
  for (SlotId id : findCandidates(function)) {
    Slot& slot = function.slots[id];
    bool escapes = aliases.escapes({Origin::Slot, id.index()});
    if (!escapes && slot.size <= kLargestPromoted) continue;
    auto group = std::ranges::find_if(groups, [&](const Group& each) {
      return each.escapes == escapes && each.hasGapFor(slot.scope);
    });
    if (group == groups.end()) {
      if (groups.size() < kMostGroups)
        groups.push_back({id, slot.scope.depth, escapes, {{slot.scope.end, slot.scope.begin}}});
      continue;
    }
    group->beginOfEnd.emplace(slot.scope.end, slot.scope.begin);
    Slot& leader = function.slots[group->leader];
    leader.alignment = std::max(leader.alignment, slot.alignment);
    leader.contents = std::max(leader.contents, slot.contents);
    slot.nextMerged = std::exchange(leader.nextMerged, id);
    leaders[id] = leaders[group->leader] = group->leader;
    context.count("slots merged");
  }
  return leaders;
}

void merge(Function& function, PassContext& context) {
  AliasAnalysis aliases(function, context);
  IdVector<SlotId, SlotId> leaders = formGroups(function, context, aliases);
  for (BlockId block : function.blocks()) {
    for (Instruction& instruction : function.block(block).instructions()) {
      for (Operand& use : instruction.uses()) {
        if (!use.isSlot() && !use.isAddress()) continue;
        Origin origin = aliases.originOf(use);
        SlotId leader = origin.kind == Origin::Slot ? leaders[SlotId(origin.id)] : SlotId();
        if (!leader) continue;
        if (use.isSlot()) use.id = leader.index();
        if (!use.isAddress() || !function.has(instruction, {Trait::Loads, Trait::Stores})) continue;
        // The memory now holds objects of several types in turn.
        MemoryAccess access = instruction.access();
        access.aliasType = 0;
        instruction.setAccess(access);
      }
    }
  }
}

}  // namespace

void shareSlots(Function& function, PassContext& context) {
  auto hasScope = [](const Slot& slot) { return bool(slot.scope); };
  auto count = std::count_if(function.slots.begin(), function.slots.end(), hasScope);
  if (count == 0) return;
  // A longjmp may come back into a scope that has been left.
  if (count > 1 && !function.is(FunctionFlag::CallsReturnsTwice)) merge(function, context);
  for (Slot& slot : function.slots) slot.scope = {};
}

}  // namespace minicc
