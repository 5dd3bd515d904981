// An instruction's state says which value a variable has, and ValuePlaces where that value is. If
// either has no answer, the variable is optimized out there.

#include "target-x86/emit/debug/location_lists.h"

#include <algorithm>

#include "mir/ir/module.h"

namespace minicc::x86 {

LocationListBuilder::LocationListBuilder(const Function& function,
                                         const IdVector<SlotId, Place>& slotPlaces, Trace& trace)
    : function_(function),
      states_(*function.variableStates),
      slotPlaces_(slotPlaces),
      trace_(trace),
      places_(function),
      holders_(function.valueCount()) {
  const VariablePiece* previous = nullptr;
  for (const VariablePiece& piece : states_.pieces) {
    bool isSame =
        previous && previous->variable == piece.variable && previous->offset < piece.offset;
    if (!isSame) trace_.locationLists.push_back({piece.variable});
    listOf_.add(trace_.locationLists.size() - 1);
    previous = &piece;
  }
}

Place LocationListBuilder::placeOf(const Binding& binding) const {
  unsigned size = states_.pieces[binding.piece].size;
  Place place;
  Operand end = states_.resolved(binding.value, [&](const Operand& value) {
    if (sizeOf(function_.typeOf(value.value())) < size) return true;
    auto [slot, reg] = holders_[value.value()];
    if (slot && value.number == 0) {
      place = slotPlaces_[slot];
    } else if (reg != Register::None) {
      place = {Place::Base::Register, false, reg, {}, value.number};
    } else {
      return false;
    }
    return true;
  });
  if (end.isImmediate() && isVector(end.type)) return {};
  if (end.isImmediate()) return {.base = Place::Base::Zero, .number = end.number};
  if (end.isSymbol() && !function_.module().symbol(end.symbol()).isThreadLocal) {
    return {.base = Place::Base::Symbol, .symbol = end.symbol(), .number = end.number};
  }
  if (end.isSlot()) place = slotPlaces_[end.slot()];
  if (end.isSlot() && place) {
    place.isMemory = false;
    place.number += end.number;
  }
  return place;
}

bool LocationListBuilder::look(const Instruction& instruction, Location location,
                               bool isThroughout) {
  places_.moveTo(instruction);
  const Holdings& holdings = isThroughout ? places_.throughout() : places_.before();
  StateId state = states_.stateAt(location);
  if (std::exchange(lastState_, state) == state && holdings == lastHoldings_) return false;
  lastHoldings_ = holdings;
  for (auto [value, holder, isEarly] : holdings) {
    Holders& holders = holders_[value];
    if (isEarly || holders.reg != Register::None) continue;
    if (!holders.slot) holders.slot = holder.slot;
    holders.reg = holder.reg;
  }
  found_.clear();
  for (const Binding& binding : states_.bindingsOf(state)) {
    if (Place place = placeOf(binding)) found_.emplace_back(binding.piece, place);
  }
  for (const Holding& holding : holdings) holders_[holding.value] = {};
  return found_ != view_;
}

auto LocationListBuilder::take(std::span<const View::value_type>& view, uint32_t list) const
    -> std::span<const View::value_type> {
  size_t count = 0;
  while (count < view.size() && listOf_[view[count].first] == list) ++count;
  return std::exchange(view, view.subspan(count)).first(count);
}

void LocationListBuilder::commit(CodePoint point) {
  std::span<const View::value_type> older = view_;
  std::span<const View::value_type> newer = found_;
  auto frontOf = [&](auto view) { return view.empty() ? UINT32_MAX : listOf_[view[0].first]; };
  while (!older.empty() || !newer.empty()) {
    uint32_t list = std::min(frontOf(older), frontOf(newer));
    auto before = take(older, list);
    auto after = take(newer, list);
    if (std::ranges::equal(before, after)) continue;
    std::vector<LocationEntry>& entries = trace_.locationLists[list].entries;
    if (!before.empty()) entries.back().end = point;
    if (after.empty()) continue;
    entries.push_back({point, point, uint32_t(trace_.pieces.size()), uint32_t(after.size())});
    for (const auto& [piece, place] : after) {
      trace_.pieces.push_back({states_.pieces[piece].offset, states_.pieces[piece].size, place});
    }
  }
  view_.swap(found_);
}

void LocationListBuilder::finish() {
  found_.clear();
  commit({CodePoint::kEnd});
  std::erase_if(trace_.locationLists,
                [](const LocationList& each) { return each.entries.empty(); });
}

}  // namespace minicc::x86
