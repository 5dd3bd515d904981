// What a function's code says about its source: where each stretch of it comes from, and where the
// variables are meanwhile. Places in the code are labels, so that they suit bytes and text alike.
#pragma once

#include <vector>

#include "mir/ir/function.h"
#include "target-x86/native/native.h"

namespace minicc::x86 {

/// The code from `label` to the next stretch comes from `location`.
struct Stretch {
  uint32_t label;
  Location location;
  bool startsBlock;
  bool isPrologueEnd;
};

/// Where a debugger finds a value: `base + number`, or the memory there.
struct Place {
  enum class Base : uint8_t { Nothing, Zero, Register, Frame, Symbol };
  Base base = Base::Nothing;
  bool isMemory = false;
  Register reg = Register::None;
  SymbolId symbol = {};
  int64_t number = 0;  ///< For Frame, from the canonical frame address.

  explicit operator bool() const { return base != Base::Nothing; }
  bool operator==(const Place&) const = default;
};

/// A variable that stays in its slot.
struct Home {
  VariableInstance variable;
  Place place;
};

/// A label, or the byte before it.
struct CodePoint {
  static constexpr uint32_t kEnd = UINT32_MAX;  ///< As a label: the end of the function.
  uint32_t label;
  bool isByteBefore = false;

  bool operator==(const CodePoint&) const = default;
};

/// Some bytes of a variable.
struct PlacedPiece {
  uint8_t offset;
  uint8_t size;
  Place place;
};

/// Where a variable is from `begin` to `end`.
struct LocationEntry {
  CodePoint begin;
  CodePoint end;
  uint32_t firstPiece;  ///< In Trace::pieces, in order of offset.
  uint32_t pieceCount;
};

/// Of a variable that has become values, and so moves about.
struct LocationList {
  VariableInstance variable;
  std::vector<LocationEntry> entries = {};
};

struct Trace {
  std::vector<Stretch> stretches;
  std::vector<InlinedLocation> inlinedLocations;  ///< The function's own.
  std::vector<Home> homes;
  std::vector<LocationList> locationLists;
  std::vector<PlacedPiece> pieces;
};

/// Adds to a function's code the labels that its trace needs, and nothing else.
Trace traceFunction(const Function& function, NativeCode& code);

}  // namespace minicc::x86
