// The memory that a function does not own. Its contents come from the input, and it keeps track of
// what has changed since the outside last looked.
#pragma once

#include <array>

#include "mir/interpreter/machine.h"
#include "mir/validator/outcome.h"
#include "mir/validator/setting.h"

namespace minicc::validator {

/// What one run is of.
struct Run {
  const Setting* setting = nullptr;
  const Version* version = nullptr;
  Input* input = nullptr;
  Outcome* outcome = nullptr;
  /// The original is held to the promises of its instructions. An input that breaks one is not a
  /// valid input, but a pass may add a harmless access that does.
  bool isOriginal = false;
  bool entersCallees = false;  ///< Otherwise the module's functions count as outside ones.
  uint64_t mostSteps = 0;
  size_t mostEvents = 0;
  uint32_t layout = 0;  ///< Each gives the function's own objects other addresses.
};

class OutsideMemory final : public interpreter::ForeignMemory {
 public:
  OutsideMemory(const interpreter::Machine& machine, const Run& run)
      : machine_(machine), run_(run) {}
  void reset();

  bool owns(uint32_t index) const override;
  Scalar load(uint64_t address, uint64_t size) override;
  void store(uint64_t address, uint64_t size, Scalar scalar) override;

  /// Reads a part of the input, which is chosen now if it is new.
  uint64_t read(Cell cell, Role role);
  /// The version of the function that is running.
  const Version& runningVersion() const;

  /// Adds the words that were written since the last time.
  void takeChanges(std::vector<Sighting>& sightings);
  /// Adds what is known of the Lent object at `address`, as if it were at `name`.
  void showLent(uint64_t address, uint64_t name, std::vector<Sighting>& sightings) const;
  /// An outside call may have changed all that it can reach.
  void forget() { ++epoch_; }
  uint64_t epoch() const { return epoch_; }

 private:
  struct Word {
    Scalar value;
    Scalar seen;           ///< What the outside last saw, or put there.
    uint64_t present = 0;  ///< The bits that have been fetched from the input.
    uint64_t written = 0;
    uint64_t epoch = 0;
    std::array<uint16_t, 8> aliasTypes = {};
  };

  Word& reach(uint64_t address, uint64_t size, bool isWrite);
  void checkAccess(uint64_t address, uint64_t size, bool isWrite);
  void checkAliasType(Word& word, uint64_t address, uint64_t size, bool isWrite) const;
  uint64_t fetch(Cell cell, bool isWrite);
  MemoryAccess currentAccess() const;
  static Sighting sightingOf(uint64_t address, const Word& word, bool isExact);

  const interpreter::Machine& machine_;
  const Run& run_;
  WordMap<Word> words_;
  std::vector<uint64_t> written_;
  std::vector<uint64_t> lent_;
  uint64_t epoch_ = 0;
};

}  // namespace minicc::validator
