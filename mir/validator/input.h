// One input of a function: its arguments, the memory that it finds, and what outside calls return.
//
// An input starts empty. The first run to look at a place chooses its contents, to suit the type
// and the use, and every later run finds the same there.
#pragma once

#include <string>
#include <vector>

#include "mir/interpreter/memory.h"
#include "mir/validator/version.h"
#include "mir/validator/word_map.h"

namespace minicc::validator {

using interpreter::Memory;
using interpreter::Scalar;

/// The kinds of object that lie outside the function. Each object has a number within its kind.
enum class Region : uint8_t {
  Symbol,
  Labels,
  Open,        ///< What a generated pointer points to.
  Restricted,  ///< The same, for a `restrict` parameter.
  Registers,   ///< Not memory: arguments and results.
  // These stand for objects of the function's own that the outside has seen. No pointer leads here.
  Lent,   ///< Of the stack, since the last call that was given its address.
  Given,  ///< From malloc.
  None,
};

uint64_t addressIn(Region region, uint64_t number);
Region regionOf(uint64_t address);
uint32_t numberOf(uint64_t address);
uint64_t registerAddress(RegisterClass registerClass, size_t turn);

/// The bits of the `size` bytes at `address`, within their aligned word.
constexpr uint64_t maskOf(uint64_t address, uint64_t size) {
  return UINT64_MAX >> (64 - 8 * size) << 8 * (address % 8);
}

/// A part of an input, within one aligned word, as a run has read it.
struct Cell {
  uint64_t address;
  uint64_t epoch;  ///< How many outside calls have changed it so far.
  uint8_t size;
  Type type;
  uint64_t bits = 0;
};

class Random {
 public:
  explicit Random(uint64_t seed) : state_(scrambled(seed)) {}
  uint64_t next() { return scrambled(state_ += 0x9e3779b97f4a7c15); }
  uint64_t below(uint64_t limit) { return next() % limit; }
  bool chance(unsigned percent) { return below(100) < percent; }
  template <class Items>
  auto among(const Items& items) {
    return items[below(std::size(items))];
  }

 private:
  uint64_t state_;
};

/// How an input's values are chosen.
struct Style {
  unsigned boldness = 0;  ///< The percentage of numbers that are not small.
  bool overlaps = false;  ///< Pointers often lead into the same object.
  int tripCount = -1;     ///< If not negative, most integer arguments are this.
  uint64_t steps = 0;     ///< A run of the original ends after this many instructions.
};

class Input {
 public:
  Input(uint64_t seed, Style style) : style(style), random_(seed) {}

  Style style;

  /// Whether all of the cell has been chosen. If so, it gets its bits.
  bool find(Cell& cell) const;
  /// Sets what is not yet chosen of the cell, and gives it the bits that are then there.
  void set(Cell& cell);

  /// A value for the cell. `version` supplies constants, and `sharedData` may be pointed to.
  uint64_t choose(const Cell& cell, Role role, const Version& version, uint64_t sharedData);
  uint64_t anyBits() { return random_.next(); }

 private:
  struct Word {
    uint64_t bits = 0;
    uint64_t mask = 0;
  };

  uint64_t choosePointer(bool isArgument, uint64_t sharedData);
  uint64_t chooseInteger(Type type, bool isArgument, const Version& version);
  uint64_t chooseFloat(Type type, const Version& version);

  Random random_;
  WordMap<Word> words_;
  std::vector<uint64_t> pointers_;
};

}  // namespace minicc::validator
