// Record layout as the psABI and gcc define it.
//
// Members go at rising bit positions. A bit-field takes the next free bit, unless it would then
// straddle a boundary of its declared type. A second pass picks the bytes through which each
// bit-field is loaded and stored. They must not overlap an ordinary member, which another thread
// may be writing (C17 3.14):
//
//     struct { int a : 9; char b; }      a a b .      a is reached as 2 bytes, not as an int
#include "frontend/ast/layout.h"

#include <algorithm>
#include <bit>

namespace minicc::c {
namespace {

using BitPosition = unsigned __int128;

uint32_t memberAlignment(const Member& member, const LayoutRules& rules) {
  // For a bit-field, `#pragma pack` takes the place of `packed`.
  bool isPacked = member.isPacked && !(member.isBitField && rules.maximumMemberAlignment);
  uint32_t natural = isPacked ? 1 : member.type->alignment;
  uint32_t alignment = std::max(natural, member.alignment);
  return rules.maximumMemberAlignment ? std::min(alignment, rules.maximumMemberAlignment)
                                      : alignment;
}

BitPosition placeBitField(const Member& member, BitPosition next, const LayoutRules& rules) {
  uint64_t boundary = member.type->alignment * uint64_t{8};
  if (member.bitWidth == 0)
    return alignUp(next, std::max(boundary, member.alignment * uint64_t{8}));
  if (member.alignment) {
    uint32_t limit = rules.maximumMemberAlignment ? rules.maximumMemberAlignment : UINT32_MAX;
    next = alignUp(next, std::min(member.alignment, limit) * uint64_t{8});
  }
  if (member.isPacked || rules.maximumMemberAlignment) return next;
  uint64_t end = alignUp(static_cast<uint64_t>(next % boundary) + member.bitWidth, boundary);
  return end > member.type->bits() ? alignUp(next, boundary) : next;
}

/// Picks a unit for a bit-field within the bytes [first, limit).
void chooseUnit(Member& member, uint64_t first, uint64_t limit) {
  uint64_t needed = (member.bitOffset + member.bitWidth + 7) / 8;
  auto tryUnit = [&](uint64_t start, uint64_t size) {
    if (start < first || start + size > limit || start + size < member.offset + needed)
      return false;
    member.bitOffset += (member.offset - start) * 8;
    member.offset = start;
    member.unitSize = size;
    return true;
  };
  // The declared type's own unit comes first: neighbours then share it, and so share loads.
  for (uint64_t size = member.type->size; size >= needed; size /= 2) {
    if (tryUnit(member.offset / size * size, size)) return;
  }
  uint64_t size = std::bit_ceil(needed);
  if (size <= limit && tryUnit(std::min(member.offset, limit - size), size)) return;
  member.unitSize = needed;  // an odd size, reached in pieces
}

void chooseUnits(std::span<Member> members, uint64_t recordSize, bool isUnion) {
  auto occupiesBits = [](const Member& member) { return member.isBitField && member.bitWidth; };
  for (auto run = members.begin(); run != members.end();) {
    run = std::find_if(run, members.end(), occupiesBits);
    auto end = std::find_if_not(run, members.end(), occupiesBits);
    if (run == end) break;
    uint64_t first = run->offset;
    uint64_t limit = end == members.end() || isUnion ? recordSize : end->offset;
    for (; run != end; ++run) chooseUnit(*run, first, limit);
  }
}

}  // namespace

RecordSize layOutMembers(std::span<Member> members, const LayoutRules& rules) {
  BitPosition end = 0;
  uint32_t recordAlignment = std::max(rules.minimumAlignment, 1U);
  for (Member& member : members) {
    member.isPacked |= rules.isPacked;
    BitPosition position = rules.isUnion ? 0 : end;
    uint32_t alignment = memberAlignment(member, rules);
    position = member.isBitField ? placeBitField(member, position, rules)
                                 : alignUp(position, alignment * uint64_t{8});
    member.offset = position / 8;
    member.bitOffset = position % 8;
    member.alignment = alignment;
    if (!member.isPadding()) recordAlignment = std::max(recordAlignment, alignment);
    BitPosition bits = member.isBitField ? member.bitWidth : BitPosition{member.type->size} * 8;
    end = std::max(end, position + bits);
  }
  BitPosition size = alignUp(end, recordAlignment * uint64_t{8}) / 8;
  if (size > INT64_MAX) return {UINT64_MAX, recordAlignment};
  chooseUnits(members, size, rules.isUnion);
  return {static_cast<uint64_t>(size), recordAlignment};
}

}  // namespace minicc::c
