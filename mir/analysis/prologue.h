#pragma once

#include "mir/analysis/analyses.h"

namespace minicc {

/// Where shrink-wrapping sets up the frame: the nearest block that dominates all of `users`, the
/// blocks that need it, and is in no loop. The entry if there is no better.
template <class Blocks>
BlockId findPlaceForPrologue(Analyses& analyses, Blocks users) {
  BlockId entry = analyses.function().entry();
  BlockId place;
  for (BlockId user : users) {
    place = place ? analyses.dominators().commonDominator(place, user) : user;
    if (place == entry) return entry;
  }
  if (!place || analyses.loops().isIrreducible()) return entry;
  while (analyses.loops().loopOf(place)) place = analyses.dominators().immediateDominator(place);
  return place;
}

}  // namespace minicc
