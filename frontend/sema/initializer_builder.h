// Works out which part of an object each value of an initializer goes to (C17 6.7.9).
//
// The parser reports braces, designators and values in order. A stack of cursors leads from the
// whole object down to the part that comes next. A brace pushes a cursor; so does a value that
// meets an aggregate which it cannot fill by itself (brace elision):
//
//     struct { int a[2]; int b; } s = { 1, 2, 3 };       at the 2:  s -> {.a} -> [1]
//
// The values of a static object go straight into its bytes, so a long table needs no tree.
#pragma once

#include <map>
#include <vector>

#include "frontend/ast/constant.h"
#include "frontend/sema/context.h"

namespace minicc::c {

class InitializerBuilder {
 public:
  InitializerBuilder(Context& context, const Type* type, bool isStatic);

  void openBrace(Location location);
  void closeBrace(Location location);
  /// Goes back to the object of the innermost brace. Designators follow.
  void beginDesignation();
  void designate(const Member& member);
  void designate(const Identifier* name, Location location);
  void designate(Int128 first, Int128 last, Location location);
  void addValue(Expr* value);

  bool isStatic() const { return isStatic_; }
  /// The object's type, with the length of an array now known.
  const Type* finishType();
  StaticData finishStatic() const;
  Initializer finishAutomatic();
  Expr* finishCompoundLiteral(Location location);

 private:
  struct Part {
    const Type* type = nullptr;  ///< null for an excess element
    uint64_t offset = 0;
    const Member* bitField = nullptr;
  };

  /// A position among the elements or members of `object`. A scalar has itself as its one element.
  struct Cursor {
    Part object;
    uint64_t index = 0;
    uint64_t count = 0;
    bool isBraced = false;
    bool isFilledByString = false;
  };

  /// `[first ... last]`, while its value is being read. The cursor stands at `last`.
  struct Range {
    uint64_t stride;
    uint64_t count;
    uint32_t braceDepth;
  };

  void push(const Part& object, bool isBraced, Location location);
  Part currentPart() const;
  void checkFlexibleArray(size_t depth, bool takesString, Location location);
  Part nextPart(Location location);
  void advance();
  void finishElement();
  void enterForDesignator(Location location);
  void selectUnionMember(Location location);
  bool takesString(const Type* type, const Expr* value) const;
  void storeString(const Part& array, Expr* string);
  void store(InitializerEntry entry, Location location);
  static void forEachInRanges(std::span<const Range> ranges, uint64_t lastOffset,
                              const auto& visit);
  void checkEntryCount(size_t count, Location location);
  void storeOnce(const InitializerEntry& entry, Location location);
  void clear(const Part& part, Location location);
  void mergeConstantEntries();
  Expr* staticObject(const Type* type, Location location);

  Context& context_;
  const Type* type_;
  bool isStatic_;
  std::vector<Cursor> cursors_;
  std::vector<Range> ranges_;
  uint32_t braceDepth_ = 0;
  bool hasDesignator_ = false;  ///< the top cursor stands where a designator put it
  uint64_t length_ = 0;         ///< of the object, if it is an array of unknown length
  uint64_t end_ = 0;            ///< of all stores so far; what lies beyond is still zero
  std::map<std::pair<uint64_t, const Record*>, uint64_t> activeMembers_;  ///< of unions, by offset

  DataWriter writer_;
  std::vector<InitializerEntry> entries_;
  uint64_t storedBytes_ = 0;
  bool hasOverlap_ = false;
};

}  // namespace minicc::c
