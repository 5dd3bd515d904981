// What the outside sees of one run, and whether another run shows it the same.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mir/validator/input.h"

namespace minicc::validator {

class Setting;

/// One word of memory or one register, at a call or at the end.
struct Sighting {
  uint64_t address;
  Scalar value;
  uint64_t changed;  ///< The bits of the bytes that hold something new.
  /// No other byte may change. That does not go for registers and for the function's own objects.
  bool isExact;
};

struct Event {
  enum Kind : uint8_t { Call, Return, Trap };
  Kind kind;
  uint64_t callee = 0;
  uint32_t shape = 0;  ///< How many registers a call fills, and whether it is variadic.
  size_t sightingsEnd = 0;
  size_t volatilesEnd = 0;
};

struct Outcome {
  std::vector<Event> events;
  std::vector<Sighting> sightings;  ///< Each event's in the order of their addresses.
  std::vector<std::pair<uint64_t, bool>> volatiles;  ///< Addresses, and whether each was written.
  WordMap<uint64_t> touched;  ///< The bytes of each word behind a generated pointer.
  std::vector<Cell> cells;    ///< What it read of the input, in order.
  /// Why the run stopped short of a return or a trap.
  std::optional<interpreter::Failure> failure;
  uint64_t steps = 0;
  bool skippedCallee = false;  ///< It took a function of the module for an outside one.

  void clear();
};

struct Discrepancy {
  std::string before;
  std::string after;
};

/// Where `after` fails to do what `before` does. It may define what `before` leaves undefined. If
/// `before` failed then only its calls count, since the last of them might never have returned.
std::optional<Discrepancy> findDiscrepancy(const Outcome& before, const Outcome& after,
                                           const Setting& setting);

/// A line for each part of the input that either run has read.
std::string describeInput(const Outcome& before, const Outcome& after, const Setting& setting);

}  // namespace minicc::validator
