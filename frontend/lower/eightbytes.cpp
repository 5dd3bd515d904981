// MIR describes an aggregate by a flat list of scalars, but the psABI (3.2.3) classifies it from
// the inside out, and the nesting can matter. Integers win over both floats and a long double,
// while floats against a long double mean memory. So the first of these is passed in two registers,
// and the second on the stack:
//
//     union { long double x; struct { long a; float b; char c; } s; }
//     union { long double x; float b; struct { long a, c; } s; }
//
// The nesting is therefore resolved here. Where the psABI is silent, on bit-fields in unions and on
// arrays that are packed or empty, the rules are gcc's; clang's differ.
#include "frontend/lower/eightbytes.h"

#include <algorithm>
#include <bit>

#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc::c {
namespace {

using Class = EightbyteClass;

constexpr uint64_t kEightbyte = 8;
constexpr Eightbytes kInMemory = {Class::Memory, Class::Memory};

uint64_t eightbytesTouched(uint64_t offset, uint64_t size) {
  return (offset % kEightbyte + size + kEightbyte - 1) / kEightbyte;
}

Eightbytes classifyScalar(Class holds, uint64_t offset, uint64_t size, uint64_t alignment) {
  if (offset % alignment != 0) return kInMemory;
  return {holds, eightbytesTouched(offset, size) > 1 ? holds : Class::None};
}

/// The position of a bit-field's first bit in its record.
uint64_t firstBitOf(const Member& member) { return member.offset * 8 + member.bitOffset; }

/// A bit-field that fills an aligned integer counts as that integer, and so does any in a union,
/// even one with no bits. Unlike other bit-fields, it can be misaligned.
Eightbytes classifyBitField(const Member& member, bool isInUnion, uint64_t recordOffset) {
  unsigned width = member.bitWidth;
  uint64_t first = recordOffset * 8 + firstBitOf(member);
  if (isInUnion || (width >= 8 && std::has_single_bit(width) && !member.isPacked &&
                    firstBitOf(member) % width == 0)) {
    uint64_t size = std::bit_ceil((width + 7) / 8);
    return classifyScalar(Class::Integer, first / 8, size, size);
  }
  if (width == 0) return {};
  return classifyScalar(Class::Integer, first / 8, (first % 8 + width + 7) / 8, 1);
}

/// The psABI knows those of 8 and 16 bytes. The rest are as in gcc.
Eightbytes classifyVector(const Type* type, uint64_t offset) {
  const Type* element = type->base;
  if (offset % type->size != 0 || (element->isFloating() && (type->length == 1))) return kInMemory;
  if (type->size > kEightbyte) return {Class::Sse, Class::SseUp};
  return {type->size == kEightbyte || element->isFloating() ? Class::Sse : Class::Integer};
}

}  // namespace

Eightbytes EightbyteClassifier::classify(const Type* type, uint64_t offset) {
  uint64_t count = eightbytesTouched(offset, type->size);
  if (count == 0) return {};
  if (count > 2) return kInMemory;
  if (type->isArray()) return classifyArray(type, offset);
  if (type->isVector()) return classifyVector(type, offset);
  if (type->isRecord()) {
    std::pair key = {type->record, offset % (2 * kEightbyte)};
    if (auto known = records_.find(key); known != records_.end()) return known->second;
    return records_[key] = classifyRecord(type, offset);
  }
  const Type* part = type->isComplex() ? type->base : type;
  if (part->is(TypeKind::LongDouble)) {
    return offset % part->size == 0 ? Eightbytes{Class::X87, Class::X87Up} : kInMemory;
  }
  if (part->is(TypeKind::Float128))
    return offset % part->size == 0 ? Eightbytes{Class::Sse, Class::SseUp} : kInMemory;
  return classifyScalar(part->isFloating() ? Class::Sse : Class::Integer, offset, type->size,
                        part->size);
}

bool EightbyteClassifier::isWideVector(const Type* type) {
  if (type->size != 4 * kEightbyte) return false;
  if (type->isVector()) return type->base->size <= kEightbyte;
  if (!type->isRecord()) return type->isArray() && isWideVector(type->base);
  auto isWide = [&](const Member& member) { return isWideVector(member.type); };
  // In a union, the others may share its first lanes.
  auto fitsInside = [&](const Member& member) {
    Eightbytes part = classify(member.type);
    return part[0] <= Class::Sse && part[1] <= Class::SseUp;
  };
  std::span<const Member> members = type->record->members;
  return std::ranges::any_of(members, isWide) &&
         std::ranges::all_of(
             members, [&](const Member& member) { return isWide(member) || fitsInside(member); });
}

Eightbytes EightbyteClassifier::classifyRecord(const Type* type, uint64_t offset) {
  Eightbytes whole = {};
  uint64_t count = eightbytesTouched(offset, type->size);
  for (const Member& member : type->record->members) {
    if (!member.type->isComplete) continue;  // a flexible array
    Eightbytes part = member.isBitField
                          ? classifyBitField(member, type->is(TypeKind::Union), offset)
                          : classify(member.type, offset + member.offset);
    if (part == kInMemory) return kInMemory;
    uint64_t start = member.isBitField ? firstBitOf(member) / 8 : member.offset;
    uint64_t first = (offset % kEightbyte + start) / kEightbyte;
    for (uint64_t i = first; i < count; ++i) whole[i] = merge(whole[i], part[i - first]);
  }
  if (whole[1] == Class::SseUp && whole[0] != Class::Sse) whole[1] = Class::Sse;
  bool isTorn = whole[1] == Class::X87Up && whole[0] != Class::X87;
  return isTorn || std::ranges::count(whole, Class::Memory) != 0 ? kInMemory : whole;
}

/// Only the first element is looked at, even if there is none, or if the others are misaligned.
Eightbytes EightbyteClassifier::classifyArray(const Type* type, uint64_t offset) {
  Eightbytes element = classify(type->base, offset);
  if (element == kInMemory) return kInMemory;
  if (eightbytesTouched(offset, type->size) == 1) return {element[0], Class::None};
  return {element[0], element[eightbytesTouched(offset, type->base->size) > 1]};
}

}  // namespace minicc::c
