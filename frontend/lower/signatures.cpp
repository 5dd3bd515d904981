#include "frontend/lower/signatures.h"

#include <algorithm>
#include <bit>

#include "mir/support/error.h"
#include "mir/support/text.h"

namespace minicc::c {
namespace {

void addField(std::vector<Field>& fields, uint32_t offset, MirType type) {
  // Without repeats, unions inside unions cannot make the list grow exponentially.
  auto isSame = [&](const Field& field) { return field.offset == offset && field.type == type; };
  if (std::none_of(fields.begin(), fields.end(), isSame)) fields.push_back({offset, type});
}

/// To gcc a bit-field in a union is a whole integer, which can be misaligned, and which is there
/// even if it has no bits. clang sees only the bits.
void addUnionBitFields(std::vector<Field>& fields, const Type& type) {
  for (const Member& member : type.record->members) {
    if (!member.isBitField) continue;
    uint64_t size = std::bit_ceil((member.bitWidth + 7U) / 8);
    addField(fields, 0,
             size <= std::min(type.size, sizeof(int64_t)) ? integerOfSize(size) : MirType::I8);
  }
}

}  // namespace

void requireSupported(const Type* type, Location location) {
  if (type->isVector() || (type->isComplex() ? type->base : type)->is(TypeKind::Float128)) {
    throw CompileError{location, concat("values of type ", type->plain, " are not supported")};
  }
}

const Signature& Signatures::of(const Type* function) {
  const Signature*& known = signatures_[function];
  if (!known) known = &make(function->base, function->parameters, function->isVariadic);
  return *known;
}

const Signature& Signatures::make(const Type* result, std::span<const Type* const> parameters,
                                  bool isVariadic) {
  parameters_.clear();
  for (const Type* type : parameters) parameters_.push_back(parameterOf(type));
  if (!result->isVoid()) parameters_.push_back(parameterOf(result->plain));
  std::span<const Parameter> all = parameters_;
  return module_.keep(
      Signature{all.first(parameters.size()), all.subspan(parameters.size()), isVariadic});
}

Parameter Signatures::parameterOf(const Type* type) {
  if (!fitsRegister(type)) return {.aggregate = &aggregateOf(type->plain)};
  return {registerTypeOf(type), type->isSigned && type->kind < TypeKind::Int, type->has(kRestrict)};
}

const Aggregate& Signatures::aggregateOf(const Type* type) {
  if (auto known = aggregates_.find(type); known != aggregates_.end()) return *known->second;
  std::vector<Field> fields;
  if (type->size <= Aggregate::kLargestWithFields) {
    if (type->isRecord()) {
      for (const Member& member : type->record->members) addMemberFields(fields, member);
      if (type->is(TypeKind::Union) && type->size != 0) addUnionBitFields(fields, *type);
    } else {
      addFields(fields, type, 0);
    }
  }
  Aggregate aggregate{type->size, type->alignment, type->isComplex(), fields};
  return *(aggregates_[type] = &module_.keep(aggregate));
}

void Signatures::addMemberFields(std::vector<Field>& fields, const Member& member) {
  if (!member.isBitField) {
    requireSupported(member.type->innermostElement(), member.location);
    return addFields(fields, member.type, member.offset);
  }
  for (unsigned bit = member.bitOffset; bit < member.bitOffset + member.bitWidth; ++bit) {
    addField(fields, member.offset + bit / 8, MirType::I8);
  }
}

void Signatures::addFields(std::vector<Field>& fields, const Type* type, uint32_t offset) {
  if (fitsRegister(type)) return addField(fields, offset, registerTypeOf(type));
  // The caller refuses these, at the place where it loads or stores the value.
  if (type->isVector()) return;
  if (type->is(TypeKind::LongDouble)) return addField(fields, offset, MirType::F80);
  if (type->isRecord()) {
    for (const Field& field : aggregateOf(type->plain).fields) {
      addField(fields, offset + field.offset, field.type);
    }
    return;
  }
  // An array, a complex number or a 128-bit number: a run of equal parts.
  uint64_t step = type->base ? type->base->size : sizeof(int64_t);
  for (uint32_t at = 0; at < type->size; at += step) {
    if (at != 0 && hasMisalignedNeighbour(type->base)) {
      // gcc classifies an array by its first element, and never sees that these are misaligned.
      for (uint32_t byte = 0; byte < step; ++byte)
        addField(fields, offset + at + byte, MirType::I8);
    } else if (type->base) {
      addFields(fields, type->base, offset + at);
    } else {
      addField(fields, offset + at, MirType::I64);
    }
  }
}

bool Signatures::hasMisalignedNeighbour(const Type* element) {
  if (element) element = element->innermostElement();
  return element && element->isRecord() &&
         std::ranges::any_of(aggregateOf(element->plain).fields, [&](const Field& field) {
           return element->size % sizeOf(field.type) != 0;
         });
}

}  // namespace minicc::c
