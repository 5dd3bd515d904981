#include "frontend/sema/initializer_builder.h"

#include <algorithm>

#include "frontend/ast/limits.h"
#include "frontend/sema/conversions.h"

namespace minicc::c {
namespace {

constexpr uint64_t kUnbounded = UINT64_MAX;
/// Fewer stores than this are about as small as a copy, and the optimizer sees through them.
constexpr size_t kFewestMergedEntries = 17;

bool hasElements(const Type* type) { return type->isArray() || type->isVector(); }

/// The first member from `index` on that takes a value.
uint64_t skipPadding(const Type* type, uint64_t index) {
  std::span<const Member> members = type->record->members;
  while (index < members.size() && members[index].isPadding()) ++index;
  return index;
}

}  // namespace

/// Visits a part's offset in each element of the ranges, given that in the last element.
void InitializerBuilder::forEachInRanges(std::span<const Range> ranges, uint64_t lastOffset,
                                         const auto& visit) {
  if (ranges.empty()) return visit(lastOffset);
  for (uint64_t i = ranges[0].count; i-- > 0;) {
    forEachInRanges(ranges.subspan(1), lastOffset - i * ranges[0].stride, visit);
  }
}

InitializerBuilder::InitializerBuilder(Context& context, const Type* type, bool isStatic)
    : context_(context), type_(type), isStatic_(isStatic) {}

void InitializerBuilder::push(const Part& object, bool isBraced, Location location) {
  Cursor cursor{.object = object, .isBraced = isBraced};
  const Type* type = object.type;
  if (type && type->isRecord()) {
    cursor.index = skipPadding(type, 0);
    cursor.count = type->record->members.size();
  } else if (type && hasElements(type)) {
    cursor.count = type->isComplete ? type->length : kUnbounded;
  } else if (type) {
    cursor.count = 1;
  }
  if (cursors_.size() > kMaxNesting) {
    context_.reject(location, "initializer is nested more than ", kMaxNesting,
                    " deep, which is minicc's limit");
  }
  cursors_.push_back(cursor);
}

InitializerBuilder::Part InitializerBuilder::currentPart() const {
  if (cursors_.empty()) return {type_};
  const Cursor& cursor = cursors_.back();
  const Type* type = cursor.object.type;
  if (cursor.index >= cursor.count) return {};
  if (hasElements(type))
    return {type->base, cursor.object.offset + cursor.index * type->base->size};
  if (!type->isRecord()) return cursor.object;
  const Member& member = type->record->members[cursor.index];
  return {member.type, cursor.object.offset + member.offset, member.isBitField ? &member : nullptr};
}

/// `depth` counts the aggregates around the member.
void InitializerBuilder::checkFlexibleArray(size_t depth, bool takesString, Location location) {
  // gcc lets a string fill a nested one. That is safe where no other member comes after it.
  auto isAtEnd = [](const Cursor& cursor) {
    const Type* type = cursor.object.type;
    return type->is(TypeKind::Union) || (type->isRecord() && cursor.index + 1 == cursor.count);
  };
  bool mayBeNested =
      takesString && std::all_of(cursors_.begin(), cursors_.begin() + depth, isAtEnd);
  if (isStatic_ && (depth == 1 || mayBeNested)) return;
  context_.reject(location, isStatic_ ? "nested" : "non-static",
                  " initialization of a flexible array member");
}

/// The part that is about to get a value or a brace.
InitializerBuilder::Part InitializerBuilder::nextPart(Location location) {
  Part part = currentPart();
  if (cursors_.empty()) return part;
  const Cursor& cursor = cursors_.back();
  if (!part.type) {
    if (cursor.isFilledByString) {
      context_.error(location, "excess elements after the string that initializes ",
                     cursor.object.type);
    } else if (cursor.object.type) {
      context_.warn("excess-initializers", location, "excess elements in the initializer of ",
                    cursor.object.type);
    }
  } else if (cursor.count == kUnbounded && cursors_.size() == 1) {
    length_ = std::max(length_, cursor.index + 1);
  } else if (cursor.count == kUnbounded) {
    checkFlexibleArray(cursors_.size() - 1, false, location);
  } else if (cursor.object.type->is(TypeKind::Union)) {
    selectUnionMember(location);
  }
  return part;
}

void InitializerBuilder::advance() {
  Cursor& cursor = cursors_.back();
  if (cursor.index >= cursor.count) return;
  const Type* type = cursor.object.type;
  if (type->is(TypeKind::Union)) {
    cursor.index = cursor.count;
  } else {
    cursor.index = type->isRecord() ? skipPadding(type, cursor.index + 1) : cursor.index + 1;
  }
}

/// Steps past the part that has just been filled, and out of the aggregates that this completes.
void InitializerBuilder::finishElement() {
  hasDesignator_ = false;
  while (!ranges_.empty() && ranges_.back().braceDepth == braceDepth_) ranges_.pop_back();
  if (cursors_.empty()) return;
  advance();
  while (!cursors_.back().isBraced && cursors_.back().index >= cursors_.back().count) {
    cursors_.pop_back();
    advance();
  }
}

/// A union forgets its old member when another one is initialized.
void InitializerBuilder::selectUnionMember(Location location) {
  const Cursor& cursor = cursors_.back();
  const Type* type = cursor.object.type;
  forEachInRanges(ranges_, cursor.object.offset, [&](uint64_t offset) {
    auto [active, isFirst] = activeMembers_.try_emplace({offset, type->record}, cursor.index);
    checkEntryCount(activeMembers_.size(), location);
    if (!isFirst && std::exchange(active->second, cursor.index) != cursor.index) {
      storeOnce({offset, type->size, nullptr, nullptr}, location);
    }
  });
}

void InitializerBuilder::openBrace(Location location) {
  const Type* around = cursors_.empty() ? nullptr : cursors_.back().object.type;
  if (around && around->isRecord() && !currentPart().type) {
    context_.reject(location, "extra brace group at the end of the initializer of ", around);
  }
  Part part = nextPart(location);
  if (part.type && (part.type->isRecord() || hasElements(part.type))) clear(part, location);
  push(part, true, location);
  hasDesignator_ = false;
  ++braceDepth_;
}

void InitializerBuilder::closeBrace(Location location) {
  beginDesignation();
  const Cursor& closed = cursors_.back();
  if (closed.object.type && closed.object.type->isScalar() && closed.index == 0 &&
      context_.language.standard < Standard::C23) {
    context_.error(location, "empty scalar initializer");
  }
  cursors_.pop_back();
  --braceDepth_;
  finishElement();
}

void InitializerBuilder::beginDesignation() {
  while (!cursors_.back().isBraced) cursors_.pop_back();
  hasDesignator_ = false;
}

/// A second designator applies to the part that the first one chose.
void InitializerBuilder::enterForDesignator(Location location) {
  if (std::exchange(hasDesignator_, true)) push(nextPart(location), false, location);
}

void InitializerBuilder::designate(const Member& member) {
  enterForDesignator(member.location);
  cursors_.back().index = &member - cursors_.back().object.type->record->members.data();
}

void InitializerBuilder::designate(const Identifier* name, Location location) {
  for (;;) {
    enterForDesignator(location);
    const Type* type = cursors_.back().object.type;
    if (!type) return;
    if (!type->isRecord()) {
      context_.reject(location, "member designator in the initializer of ", type);
    }
    const Member* member = type->record->find(name);
    if (!member) context_.reject(location, type->plain, " has no member named ", name);
    cursors_.back().index = member - type->record->members.data();
    if (member->name) return;
  }
}

void InitializerBuilder::designate(Int128 first, Int128 last, Location location) {
  enterForDesignator(location);
  Cursor& cursor = cursors_.back();
  const Type* type = cursor.object.type;
  if (!type) return;
  if (!type->isArray()) context_.reject(location, "array index in the initializer of ", type);
  uint64_t stride = type->base->size;
  if (first < 0 || last >= cursor.count) {
    context_.reject(location, "array index in initializer exceeds the array's bounds");
  }
  if (last > kMaxObjectSize / std::max<uint64_t>(stride, 1)) {
    context_.reject(location, "the array is larger than ", kMaxObjectSize,
                    " bytes, which is minicc's limit");
  }
  if (last < first) context_.reject(location, "empty index range in initializer");
  cursor.index = last;
  if (first != last && stride != 0) {
    ranges_.push_back({stride, static_cast<uint64_t>(last - first + 1), braceDepth_});
  }
}

bool InitializerBuilder::takesString(const Type* type, const Expr* value) const {
  return type && type->isArray() && type->base->isInteger() && isString(value);
}

void InitializerBuilder::storeString(const Part& array, Expr* string) {
  const Type* element = array.type->base;
  const Type* unit = string->type->base;
  if (unit->size == 1 ? !element->isCharacter()
                      : !context_.types.compatibleUnqualified(element, unit)) {
    context_.reject(string->location, "cannot initialize ", array.type, " from a string of ",
                    unit->plain);
  }
  uint64_t size = string->type->size;
  if (array.type->isComplete) {
    if (size - unit->size > array.type->size) {
      context_.warn("excess-initializers", string->location, "string is too long for ", array.type);
    }
    size = std::min(size, array.type->size);
    clear(array, string->location);
  } else if (array.type == type_) {
    length_ = string->type->length;
  } else {
    checkFlexibleArray(cursors_.size() - (cursors_.back().object.type == array.type), true,
                       string->location);
  }
  store({array.offset, size, nullptr, string}, string->location);
}

void InitializerBuilder::addValue(Expr* value) {
  Location location = value->location;
  if (!cursors_.empty() && cursors_.back().index == 0 && cursors_.back().isBraced &&
      !hasDesignator_ && takesString(cursors_.back().object.type, value)) {
    storeString(cursors_.back().object, value);
    cursors_.back().count = 0;
    cursors_.back().isFilledByString = true;
    return;
  }
  Part part = nextPart(location);
  for (; part.type && (part.type->isRecord() || hasElements(part.type));
       part = nextPart(location)) {
    if (part.type->isVector() && (value->type->isVector() || cursors_.empty())) break;
    if (takesString(part.type, value)) {
      storeString(part, value);
      return finishElement();
    }
    if (part.type->plain == value->type->plain && part.type->isRecord()) break;
    if (cursors_.empty()) {
      // GNU C lets a compound literal stand for its braces.
      const Global* literal = globalOf(value);
      if (!literal || literal->role != Global::Role::CompoundLiteral ||
          !context_.types.compatibleUnqualified(part.type, value->type)) {
        context_.reject(location, "invalid initializer for ", part.type);
      }
      length_ = value->type->length;
      return store({0, value->type->size, nullptr, value}, location);
    }
    push(part, false, location);
  }
  if (part.type) {
    value = convertForAssignment(context_, value, part.type, {Purpose::Initialization}, location);
    uint64_t size = part.bitField ? part.bitField->unitSize : part.type->size;
    store({part.offset, size, part.bitField, value}, location);
  }
  finishElement();
}

void InitializerBuilder::clear(const Part& part, Location location) {
  if (part.offset < end_ || (!ranges_.empty() && end_ != 0)) {
    store({part.offset, part.type->size, nullptr, nullptr}, location);
  }
}

void InitializerBuilder::store(InitializerEntry entry, Location location) {
  if (ranges_.empty()) return storeOnce(entry, location);
  if (entry.value && entry.value->hasSideEffects && !isStatic_) {
    // The elements of a range share one evaluation.
    Expr* setup = nullptr;
    entry.value = context_.build.share(entry.value, setup);
    Expr* first = context_.build.sequence(setup, entry.value);
    storeOnce({entry.offset, entry.size, entry.bitField, first}, location);
  }
  forEachInRanges(ranges_, entry.offset, [&](uint64_t offset) {
    storeOnce({offset, entry.size, entry.bitField, entry.value}, location);
  });
}

void InitializerBuilder::checkEntryCount(size_t count, Location location) {
  if (count < kMaxInitializerEntries) return;
  context_.reject(location, "initializer has more than ", kMaxInitializerEntries,
                  " values, which is minicc's limit");
}

void InitializerBuilder::storeOnce(const InitializerEntry& entry, Location location) {
  if (!entry.value && entry.offset >= end_) return;
  if (entry.offset + entry.size > kMaxInitializedSize) {
    context_.reject(location, "initializer reaches beyond ", kMaxInitializedSize,
                    " bytes, which is minicc's limit");
  }
  if (isStatic_ &&
      context_.unit.initializedSize + entry.offset + entry.size > kMaxInitializedSize) {
    context_.reject(location, "the file has more than ", kMaxInitializedSize,
                    " bytes of initialized data, which is minicc's limit");
  }
  checkEntryCount(std::max(entries_.size(), writer_.addressCount()), location);
  if (entry.offset < end_ || entry.bitField) hasOverlap_ = true;
  end_ = std::max(end_, entry.offset + entry.size);
  storedBytes_ += entry.size;
  if (!isStatic_) {
    entries_.push_back(entry);
  } else if (!writer_.write(entry)) {
    context_.error(location, "initializer element is not constant");
  }
}

const Type* InitializerBuilder::finishType() {
  if (type_->isArray() && !type_->isComplete) {
    const Type* sized = context_.types.arrayOf(type_->base, length_);
    type_ = type_->hasOwnAlignment ? context_.types.aligned(sized, type_->alignment) : sized;
  }
  return type_;
}

/// Replaces the stores of a table of numbers by one copy of constant data.
void InitializerBuilder::mergeConstantEntries() {
  auto isNumber = [](const InitializerEntry& entry) {
    return entry.value && isConstantNumber(entry.value);
  };
  if (entries_.size() < kFewestMergedEntries || type_->isVector() || end_ > 2 * storedBytes_ ||
      !std::all_of(entries_.begin(), entries_.end(), isNumber)) {
    return;
  }
  for (const InitializerEntry& entry : entries_) writer_.write(entry);
  const Type* byte = context_.types.qualified(context_.types.charType(), kConst);
  Expr* data = staticObject(context_.types.arrayOf(byte, end_), entries_[0].value->location);
  entries_ = {{0, end_, nullptr, data}};
  storedBytes_ = end_;
  hasOverlap_ = false;
}

StaticData InitializerBuilder::finishStatic() const {
  StaticData data = writer_.finish(context_.unit.arena);
  context_.unit.initializedSize += data.bytes.size();
  return data;
}

Initializer InitializerBuilder::finishAutomatic() {
  mergeConstantEntries();
  bool needsZeroing = hasOverlap_ || storedBytes_ != finishType()->size;
  return {context_.build.arena().copy<InitializerEntry>(entries_), needsZeroing};
}

Expr* InitializerBuilder::finishCompoundLiteral(Location location) {
  const Type* type = finishType();
  TreeBuilder& build = context_.build;
  if (!isStatic_)
    return build.compoundLiteral(build.newLocal(nullptr, type, location), finishAutomatic());
  Expr* literal = staticObject(type, location);
  globalOf(literal)->hasNoAddress = context_.function != nullptr;
  return literal;
}

Expr* InitializerBuilder::staticObject(const Type* type, Location location) {
  Global* object = context_.unit.addGlobal(nullptr, type, location);
  object->role = Global::Role::CompoundLiteral;
  object->isDefined = true;
  object->data = finishStatic();
  return context_.build.global(object, type, location);
}

}  // namespace minicc::c
