#include "frontend/lower/signatures.h"

#include <algorithm>
#include <bit>

namespace minicc::c {
namespace {

/// One field for each eightbyte that holds something.
std::vector<Field> fieldsOf(const Eightbytes& eightbytes, uint64_t size) {
  if (eightbytes[1] == EightbyteClass::SseUp) return {{0, MirType::V128}};
  std::vector<Field> fields;
  for (uint32_t offset = 0; EightbyteClass holds : eightbytes) {
    uint64_t room = std::bit_floor(std::min<uint64_t>(size - offset, sizeof(int64_t)));
    if (holds == EightbyteClass::Integer) fields.push_back({offset, integerOfSize(room)});
    if (holds == EightbyteClass::Sse) {
      fields.push_back({offset, room == sizeof(double) ? MirType::F64 : MirType::F32});
    }
    if (holds == EightbyteClass::X87) fields.push_back({offset, MirType::F80});
    offset += sizeof(int64_t);
  }
  return fields;
}

}  // namespace

const Signature& Signatures::of(const Type* function, Features features) {
  const Signature*& known = signatures_[features.has(Feature::Avx)][function];
  if (!known)
    known = &make(function->base, function->parameters, function->isVariadic, features,
                  function->parameters.size());
  return *known;
}

bool Signatures::needsAvx(const Type* function) {
  auto isWide = [&](const Type* type) { return classifier_.isWideVector(type); };
  return isWide(function->base) || std::ranges::any_of(function->parameters, isWide);
}

const Signature& Signatures::make(const Type* result, std::span<const Type* const> parameters,
                                  bool isVariadic, Features features, size_t namedCount) {
  bool hasAvx = features.has(Feature::Avx);
  parameters_.clear();
  for (const Type* type : parameters) {
    bool isTransparent = type->isRecord() && type->record->isTransparent &&
                         !type->record->members.empty() && !type->record->members[0].isBitField &&
                         type->record->members[0].type->size == type->size;
    const Type* passed = isTransparent ? type->record->members[0].type->plain : type;
    Parameter& parameter =
        parameters_.emplace_back(parameterOf(passed, hasAvx && parameters_.size() < namedCount));
    if (isTransparent)
      parameter = {.isSigned = parameter.isSigned, .aggregate = &aggregateOf(passed)};
  }
  if (!result->isVoid()) parameters_.push_back(parameterOf(result->plain, hasAvx));
  std::span<const Parameter> all = parameters_;
  return module_.keep(
      Signature{all.first(parameters.size()), all.subspan(parameters.size()), isVariadic});
}

Parameter Signatures::parameterOf(const Type* type, bool hasAvx) {
  static constexpr Field kWideField[] = {{0, MirType::V256}};
  static constexpr Aggregate kWideVector{sizeOf(MirType::V256), sizeOf(MirType::V256), false,
                                         kWideField};
  if (hasAvx && classifier_.isWideVector(type)) return {.aggregate = &kWideVector};
  if (!fitsRegister(type)) return {.aggregate = &aggregateOf(type->plain)};
  return {registerTypeOf(type), type->isSigned && type->kind < TypeKind::Int, type->has(kRestrict)};
}

/// Whether it holds nothing but unnamed bit-fields.
bool Signatures::isAllPadding(const Type* type) {
  if (type->size == 0) return type->isComplete;
  type = type->innermostElement();
  if (!type->isRecord()) return false;
  if (auto known = isAllPadding_.find(type->record); known != isAllPadding_.end())
    return known->second;
  return isAllPadding_[type->record] = std::ranges::all_of(
             type->record->members,
             [&](const Member& member) { return member.isPadding() || isAllPadding(member.type); });
}

const Aggregate& Signatures::aggregateOf(const Type* type) {
  if (auto known = aggregates_.find(type); known != aggregates_.end()) return *known->second;
  Aggregate aggregate{type->size, type->alignment};
  Eightbytes eightbytes = classifier_.classify(type);
  std::vector<Field> fields = fieldsOf(eightbytes, type->size);
  if (type->isComplex() && type->base->is(TypeKind::LongDouble)) {
    aggregate.isComplex = true;
    fields = {{0, MirType::F80}, {uint32_t(type->base->size), MirType::F80}};
  } else if (type->size <= sizeof(int64_t) * eightbytes.size()) {
    aggregate.isInMemory = eightbytes[0] == EightbyteClass::Memory;
  }
  aggregate.isEmpty = type->size != 0 && isAllPadding(type);
  aggregate.fields = fields;
  return *(aggregates_[type] = &module_.keep(aggregate));
}

}  // namespace minicc::c
