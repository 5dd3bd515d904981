// An access that goes element by element becomes one of whole vectors. One that skips a few
// elements does too, together with those that take the elements in between:
//
//     memory     r0 g0 r1 g1 | r2 g2 r3 g3
//     lanes      r0 r1 r2 r3   g0 g1 g2 g3
//
// Any other moves its lanes one by one. No access reaches below the first byte that the loop reads
// of an array or above the last, and no store covers a byte that the loop does not write.

#include "passes/vector/lane_memory.h"

#include <algorithm>

#include "passes/edit/loop_code.h"

namespace minicc {

namespace {

int64_t offsetOf(const Access* access) { return access->address->start.constant; }

/// What holds of the vectors that stand for an access.
MemoryAccess widened(const Access& access) {
  MemoryAccess result = access.instruction->access();
  result.alignmentLog2 = 0;
  if (std::abs(access.stride()) != access.size) result.aliasType = 0;
  return result;
}

}  // namespace

/// The accesses of one kind that share a step with this one, by rising offset.
std::vector<const Access*> LaneMemory::groupOf(const Access& access) const {
  std::vector<const Access*> stream;
  for (const Access& other : plan_.accesses) {
    if (other.address && other.writes == access.writes && other.stride() == access.stride() &&
        other.instruction->type == access.instruction->type &&
        other.address->start.terms == access.address->start.terms &&
        (offsetOf(&other) - offsetOf(&access)) % access.size == 0) {
      stream.push_back(&other);
    }
  }
  std::ranges::stable_sort(stream, {}, offsetOf);
  auto stepOf = [&, first = offsetOf(stream[0])](const Access* each) {
    return (offsetOf(each) - first) / access.stride();
  };
  std::erase_if(stream, [&](const Access* each) { return stepOf(each) != stepOf(&access); });
  return stream;
}

/// Whether the stores fill their step, and can all be made where the last of them is.
bool LaneMemory::canWaitForLast(const std::vector<const Access*>& stores) const {
  const Access* last = std::ranges::max(stores);
  if (int64_t(stores.size()) * last->size != std::abs(last->stride()) ||
      std::ranges::adjacent_find(stores, {}, offsetOf) != stores.end()) {
    return false;
  }
  for (const Access* store : stores) {
    if (!alwaysRuns(loop_, store->instruction->block)) return false;
    for (const Access* passed = store + 1; passed < last; ++passed) {
      MemoryDependence::Kind kind = findDependence(*store, *passed, 0, plan_.trips, &aliases_).kind;
      // The check for two that move by different steps keeps them apart throughout.
      bool isChecked = kind == MemoryDependence::NeedsCheck && passed->stride() != store->stride();
      if (kind != MemoryDependence::Independent && !isChecked) return false;
    }
  }
  return true;
}

Operand LaneMemory::lowestAddressOf(const Access& access) {
  const auto& [offset, terms] = access.address->start;
  auto start = std::ranges::find(starts_, terms, [](const auto& each) { return each.first; });
  if (start == starts_.end()) {
    start =
        starts_.emplace(start, terms, emitPointer(lanes_.setup, access.address->base, {0, terms}));
  }
  Builder& body = lanes_.body;
  Operand moved =
      lanes_.shared(body.binary(Opcode::Mul, index_, access.stride() * plan_.direction));
  Operand pointer = lanes_.shared(body.binary(Opcode::PointerAdd, start->second, moved));
  return pointer.at(offset + std::min<int64_t>(access.stride(), 0) * (lanes_.count() - 1));
}

Lanes LaneMemory::reordered(const Access& access, const Lanes& x) {
  return access.stride() * plan_.direction > 0 ? x : lanes_.reverse(x);
}

Operand LaneMemory::loadPart(Type type, const Operand& address, MemoryAccess access) {
  return lanes_.shared(lanes_.body.load(type, address, access));
}

Lanes LaneMemory::load(const Access& access) {
  const Instruction& scalar = *access.instruction;
  if (loop_.isInvariant(*scalar.address()))
    return lanes_.splat(lanes_.setup,
                        lanes_.setup.load(scalar.type, scalar.use(0), scalar.access()));
  if (std::abs(access.stride()) == access.size) return reordered(access, loadElements(access));
  return isInterleaved(access) ? reordered(access, loadInterleaved(access)) : loadOneByOne(access);
}

Lanes LaneMemory::loadElements(const Access& access) {
  Lanes x{access.instruction->type};
  Operand address = lowestAddressOf(access);
  if (!lanes_.fillsItsParts(x.type)) {
    Operand bits = loadPart(integerOfSize(lanes_.count() * access.size), address, widened(access));
    return {
        x.type,
        {lanes_.shared(lanes_.body.compute(Opcode::VectorFrom, bits.type, Type::V128, {bits}))}};
  }
  Type part = lanes_.partType(x.type);
  for (int64_t i = 0; i < lanes_.partCount(x.type); ++i)
    x.parts.push_back(loadPart(part, address.at(i * sizeOf(part)), widened(access)));
  return x;
}

Lanes LaneMemory::loadInterleaved(const Access& access) {
  std::vector<const Access*> group = groupOf(access);
  int step = int(std::abs(access.stride()) / access.size);
  auto placeOf = [&](const Access* each) {
    return int((offsetOf(each) - offsetOf(group[0])) / access.size);
  };
  Lanes all{access.instruction->type};
  Type part = lanes_.partType(all.type);
  int size = int(laneCount(part, all.type));
  Operand address = lowestAddressOf(*group[0]);
  for (int start = 0, end = step * int(lanes_.count()); start < end; start += size) {
    // The array may end with the group's last element, so the last vector does too.
    int early = std::max(start + size - (end - step + placeOf(group.back()) + 1), 0);
    early = std::min(early, size);
    Operand loaded =
        early == size ? Operand::undef(part)
                      : loadPart(part, address.at((start - early) * access.size), widened(access));
    if (early != 0 && early != size) {
      LaneOrder order = laneSequence(size, early);
      std::fill(order.end() - early, order.end(), kAnyLane);
      loaded = lanes_.permute(all.type, loaded, loaded, order);
    }
    all.parts.push_back(loaded);
  }
  return lanes_.deinterleave(all, step, placeOf(&access));
}

Lanes LaneMemory::loadOneByOne(const Access& access) {
  Lanes x{access.instruction->type};
  Operand address = lowestAddressOf(access);
  std::vector<Operand> scalars;
  scalars.reserve(lanes_.count());
  for (int64_t k = 0; k < lanes_.count(); ++k) {
    scalars.push_back(
        loadPart(x.type, address.at(k * std::abs(access.stride())), access.instruction->access()));
  }
  if (access.stride() * plan_.direction < 0) std::ranges::reverse(scalars);
  size_t size = laneCount(lanes_.partType(x.type), x.type);
  scalars.resize(std::max(scalars.size(), size), Operand::undef(x.type));
  for (size_t start = 0; start < scalars.size(); start += size)
    x.parts.push_back(buildVector(lanes_.body, std::span(scalars).subspan(start, size)));
  return x;
}

void LaneMemory::store(const Access& access) {
  auto valueOf = [&](const Access& each) { return widener_.lanesOf(each.instruction->use(0)); };
  std::vector<const Access*> group;
  if (isInterleaved(access)) group = groupOf(access);
  if (!group.empty() && canWaitForLast(group)) {
    if (&access != std::ranges::max(group)) return;
    std::vector<Lanes> members;
    members.reserve(group.size());
    for (const Access* each : group) members.push_back(reordered(access, valueOf(*each)));
    return storeElements(lanes_.interleave(members), lowestAddressOf(*group[0]), widened(access));
  }
  Lanes x = valueOf(access);
  if (Lanes mask = widener_.maskOf(access.instruction->block); !mask.parts.empty()) {
    bool isDense = std::abs(access.stride()) == access.size;
    x = lanes_.choose(mask, x, isDense ? load(access) : loadOneByOne(access));
  }
  if (std::abs(access.stride()) != access.size) return storeOneByOne(access, x);
  storeElements(reordered(access, x), lowestAddressOf(access), widened(access));
}

void LaneMemory::storeElements(const Lanes& x, const Operand& address, MemoryAccess access) {
  Builder& body = lanes_.body;
  if (!lanes_.fillsItsParts(x.type)) {
    Type whole = integerOfSize(uint64_t{lanes_.count()} * sizeOf(x.type));
    return body.store(body.compute(Opcode::VectorFirst, whole, whole, {x.parts[0]}), address,
                      access);
  }
  for (int64_t offset = 0; const Operand& part : x.parts) {
    body.store(part, address.at(offset), access);
    offset += sizeOf(part.type);
  }
}

void LaneMemory::storeOneByOne(const Access& access, const Lanes& x) {
  Operand address = lowestAddressOf(access);
  unsigned size = laneCount(x.parts[0].type, x.type);
  for (unsigned k = 0; k < lanes_.count(); ++k) {
    unsigned lane = access.stride() * plan_.direction > 0 ? k : lanes_.count() - 1 - k;
    Operand scalar = extractLane(lanes_.body, x.type, x.parts[lane / size], lane % size);
    lanes_.body.store(scalar, address.at(k * std::abs(access.stride())),
                      access.instruction->access());
  }
}

}  // namespace minicc
