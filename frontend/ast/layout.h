// Places the members of a struct or union.
#pragma once

#include <cstdint>

#include "frontend/ast/type.h"

namespace minicc::c {

struct LayoutRules {
  bool isUnion = false;
  bool isPacked = false;
  uint32_t minimumAlignment = 0;        ///< from the aligned attribute
  uint32_t maximumMemberAlignment = 0;  ///< from #pragma pack; 0 for no limit
};

struct RecordSize {
  uint64_t size;  ///< UINT64_MAX if it overflows
  uint32_t alignment;
};

/// Sets each member's offset and alignment, and the unit through which each bit-field is reached.
RecordSize layOutMembers(std::span<Member> members, const LayoutRules& rules);

constexpr auto alignUp(auto value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

}  // namespace minicc::c
