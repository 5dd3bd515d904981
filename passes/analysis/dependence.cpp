// Two accesses, of which one writes, depend on each other at every distance until that is
// disproved. In turn:
//
//   1. Their addresses differ by a constant and move in step, which gives the exact distance:
//      a[i + 2] = a[i] depends at distance 2.
//   2. They are to different objects, or one is through a `restrict` pointer.
//   3. Their addresses are recurrences, so that a check before the loop can show them apart.
//
// Types say nothing here, since a store may give allocated memory a new type.

#include "passes/analysis/dependence.h"

#include <algorithm>

namespace minicc {

namespace {

/// Keeps all arithmetic on offsets and strides far from overflow.
constexpr int64_t kLargestOffset = int64_t{1} << 30;

bool areDisjointObjects(const Instruction& a, const Instruction& b, const AliasAnalysis* aliases) {
  if (aliases) {
    auto wholeObject = [&](const Instruction& access) {
      return Place{*access.address(), Place::kUnknownSize, aliases->originOf(*access.address())};
    };
    return !aliases->mayOverlap(wholeObject(a), wholeObject(b));
  }
  auto [weaker, stronger] = std::minmax<BaseKind>({a.access().baseKind, b.access().baseKind});
  if (weaker == BaseKind::Unknown) return false;
  if (weaker == stronger && a.access().base == b.access().base) return false;
  return weaker != BaseKind::Parameter || stronger == BaseKind::Restrict;
}

int64_t sizeAccessed(const Function& function, const Instruction& instruction) {
  // A target's select may load either what it compares or what it chooses.
  bool isSelect = function.has(instruction, Trait::Conditional) && instruction.useCount() > 3;
  return std::max(sizeOf(instruction.type), isSelect ? sizeOf(instruction.def().type) : 0);
}

/// An address without its offset: a base and an index.
std::pair<Operand, Operand> variablePartOf(const Instruction& access) {
  const Operand* address = access.address();
  Operand base = address->plain();
  base.number = 0;
  bool isIndexed = address != &access.uses().back() && address[1].is(OperandFlag::Index);
  return {base, isIndexed ? address[1] : Operand()};
}

MemoryDependence firstOverlap(const Access& from, const Access& to, int64_t least) {
  // They overlap if -to.size < gap + distance * stride < from.size.
  int64_t gap = to.address->start.constant - from.address->start.constant;
  int64_t stride = to.stride();
  int64_t toCover = stride > 0 ? -to.size - gap : gap - from.size;
  int64_t distance = least;
  if (stride != 0 && toCover >= 0) distance = std::max(least, toCover / std::abs(stride) + 1);
  gap += distance * stride;
  bool overlaps = gap > -to.size && gap < from.size;
  return {overlaps ? MemoryDependence::AtDistance : MemoryDependence::Independent, distance};
}

using Stream = OverlapCheck::Stream;

Stream streamOf(const Access& access) {
  const auto& [offset, terms] = access.address->start;
  return {{0, terms}, access.stride(), offset, offset + access.size, access.instruction->location};
}

bool isSame(const Stream& a, const Stream& b) { return a.stride == b.stride && a.start == b.start; }

void extend(auto& range, int64_t low, int64_t high) {
  range.low = std::min(range.low, low);
  range.high = std::max(range.high, high);
}

}  // namespace

Access::Access(const LoopView& loop, const Instruction& instruction)
    : instruction(&instruction),
      writes(loop.function().writesMemory(instruction)),
      size(sizeAccessed(loop.function(), instruction)),
      address(recurrenceOfAddress(loop, instruction)) {
  auto isHuge = [](int64_t number) { return number < -kLargestOffset || number > kLargestOffset; };
  if (address &&
      (!address->step.terms.empty() || isHuge(address->start.constant) || isHuge(stride())))
    address.reset();
}

MemoryDependence findDependence(const Access& from, const Access& to, int64_t least,
                                const TripCount& trips, const AliasAnalysis* aliases) {
  if (!from.writes && !to.writes) return {MemoryDependence::Independent};
  bool areRecurrences = from.address && to.address;
  bool moveInStep = areRecurrences && from.stride() == to.stride();
  if (moveInStep && from.address->start.terms == to.address->start.terms)
    return firstOverlap(from, to, least);
  if (areDisjointObjects(*from.instruction, *to.instruction, aliases))
    return {MemoryDependence::Independent};
  bool canCheck = moveInStep || (areRecurrences && trips.hasFormula);
  return {canCheck ? MemoryDependence::NeedsCheck : MemoryDependence::Unknown};
}

bool mayDependInBlock(const Function& function, const Instruction& earlier,
                      const Instruction& later) {
  auto accesses = [&](const Instruction& each) {
    return function.writesMemory(each) ||
           (function.readsMemory(each) && each.address()->kind != OperandKind::Literal);
  };
  if (!function.writesMemory(earlier) && !function.writesMemory(later)) return false;
  if (!accesses(earlier) || !accesses(later)) return false;
  if (variablePartOf(earlier) != variablePartOf(later))
    return !areDisjointObjects(earlier, later, nullptr);
  int64_t gap = later.address()->number - earlier.address()->number;
  return gap > -sizeAccessed(function, later) && gap < sizeAccessed(function, earlier);
}

void requireApart(std::vector<OverlapCheck>& checks, const Access& a, const Access& b,
                  int64_t reach) {
  if (reach < 1) return;
  Stream first = streamOf(a);
  Stream second = streamOf(b);
  // They overlap if first.low < difference + second.high + k * stride, and so on.
  int64_t low = first.low - second.high + 1 - std::max(b.stride(), reach * b.stride());
  int64_t high = first.high - second.low - 1 - std::min(b.stride(), reach * b.stride());

  auto check = std::ranges::find_if(checks, [&](const OverlapCheck& each) {
    return (isSame(each.first, first) && isSame(each.second, second)) ||
           (isSame(each.first, second) && isSame(each.second, first));
  });
  if (check == checks.end()) check = checks.insert(check, {first, second});
  if (!isSame(check->first, first)) {
    std::swap(first, second);
    low = -std::exchange(high, -low);
  }
  extend(check->first, first.low, first.high);
  extend(check->second, second.low, second.high);
  extend(*check, low, high);
}

}  // namespace minicc
