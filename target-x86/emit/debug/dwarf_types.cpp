// The entries for types. Only those that something refers to are written, and after everything
// else, so that structures that refer to one another need no recursion.

#include "target-x86/emit/debug/dwarf_unit.h"

namespace minicc::x86 {

using namespace dwarf;

namespace {

Tag tagOf(DebugTypeKind kind) {
  switch (kind) {
    case DebugTypeKind::Pointer: return DW_TAG_pointer_type;
    case DebugTypeKind::Const: return DW_TAG_const_type;
    case DebugTypeKind::Volatile: return DW_TAG_volatile_type;
    case DebugTypeKind::Restrict: return DW_TAG_restrict_type;
    case DebugTypeKind::Atomic: return DW_TAG_atomic_type;
    case DebugTypeKind::Typedef: return DW_TAG_typedef;
    case DebugTypeKind::Array: return DW_TAG_array_type;
    case DebugTypeKind::Function: return DW_TAG_subroutine_type;
    case DebugTypeKind::Enum: return DW_TAG_enumeration_type;
    case DebugTypeKind::Struct: return DW_TAG_structure_type;
    case DebugTypeKind::Union: return DW_TAG_union_type;
    default: return DW_TAG_base_type;
  }
}

TypeKind encodingOf(DebugTypeKind kind) {
  switch (kind) {
    case DebugTypeKind::Boolean: return DW_ATE_boolean;
    case DebugTypeKind::Signed: return DW_ATE_signed;
    case DebugTypeKind::Unsigned: return DW_ATE_unsigned;
    case DebugTypeKind::SignedChar: return DW_ATE_signed_char;
    case DebugTypeKind::UnsignedChar: return DW_ATE_unsigned_char;
    case DebugTypeKind::Float: return DW_ATE_float;
    default: return DW_ATE_complex_float;
  }
}

bool hasOwnSize(DebugTypeKind kind) {
  return kind < DebugTypeKind::Pointer || kind >= DebugTypeKind::Enum;
}

}  // namespace

void DwarfUnit::addType(DebugTypeId type) {
  if (type) typeReferences_.push_back({writer_.reference(DW_AT_type), type.index()});
}

uint64_t DwarfUnit::sizeOfType(DebugTypeId id) const {
  uint64_t count = 1;
  for (; id; id = info_.types[id].base) {
    const DebugType& type = info_.types[id];
    if (type.kind == DebugTypeKind::Pointer) return count * sizeOf(Type::I64);
    if (hasOwnSize(type.kind)) return count * type.size;
    if (type.kind == DebugTypeKind::Array) count *= type.count.value_or(0);
  }
  return 0;
}

void DwarfUnit::describeTypes() {
  IdVector<DebugTypeId, uint32_t> entries(info_.types.size());
  for (size_t next = 0; next < typeReferences_.size();) {  // The list grows meanwhile.
    auto [reference, index] = typeReferences_[next++];
    uint32_t& entry = entries[DebugTypeId(index)];
    if (entry == 0) {
      const DebugType& type = info_.types[DebugTypeId(index)];
      entry = writer_.open(tagOf(type.kind));
      describeType(type);
      writer_.close();
    }
    writer_.resolve(reference, entry);
  }
}

void DwarfUnit::describeType(const DebugType& type) {
  writer_.string(DW_AT_name, type.name);
  addPosition(type.location);
  addType(type.base);
  if (type.kind < DebugTypeKind::Pointer) writer_.number(DW_AT_encoding, encodingOf(type.kind));
  if (type.kind == DebugTypeKind::Pointer) writer_.number(DW_AT_byte_size, sizeOf(Type::I64));
  if (type.kind == DebugTypeKind::Function && !type.isIncomplete) writer_.flag(DW_AT_prototyped);
  if (hasOwnSize(type.kind)) {
    type.isIncomplete ? writer_.flag(DW_AT_declaration)
                      : writer_.number(DW_AT_byte_size, type.size);
  }
  if (type.isVector) writer_.flag(DW_AT_GNU_vector);
  if (type.kind == DebugTypeKind::Array) describeArrayLength(type);
  for (const DebugMember& member : type.members) describeMember(type, member);
  if (type.isVariadic) {
    writer_.open(DW_TAG_unspecified_parameters);
    writer_.close();
  }
}

void DwarfUnit::describeArrayLength(const DebugType& array) {
  writer_.open(DW_TAG_subrange_type);
  if (array.count) {
    writer_.number(DW_AT_count, *array.count);
  } else if (array.countVariable && variableEntries_[array.countVariable]) {
    writer_.reference(DW_AT_count, variableEntries_[array.countVariable]);
  }
  writer_.close();
}

void DwarfUnit::describeMember(const DebugType& type, const DebugMember& member) {
  writer_.open(type.kind == DebugTypeKind::Enum       ? DW_TAG_enumerator
               : type.kind == DebugTypeKind::Function ? DW_TAG_formal_parameter
                                                      : DW_TAG_member);
  writer_.string(DW_AT_name, member.name);
  if (type.kind == DebugTypeKind::Enum) {
    writer_.signedNumber(DW_AT_const_value, member.number);
  } else {
    addType(member.type);
  }
  if (member.bitWidth) {
    writer_.number(DW_AT_bit_size, member.bitWidth);
    writer_.number(DW_AT_data_bit_offset, member.number);
  } else if (type.kind == DebugTypeKind::Struct) {
    writer_.number(DW_AT_data_member_location, member.number / 8);
  }
  writer_.close();
}

}  // namespace minicc::x86
