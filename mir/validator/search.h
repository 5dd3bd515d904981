// The search for an input on which two versions of a function differ.
#pragma once

#include "mir/validator/validator.h"
#include "mir/validator/world.h"

namespace minicc::validator {

/// How far the inputs have taken one comparison of the code.
struct Goal {
  uint32_t search = 0;  ///< In which `reached` was last set.
  uint64_t run = 0;     ///< In which it was last wished for.
  uint8_t reached = 0;  ///< A bit for each relation of the two operands.
  uint8_t tries[4] = {};
};

/// What the searches over one function hand on to the next.
struct Experience {
  std::vector<Input> inputs;  ///< Each reached something that those before it did not.
  WordMap<Goal> goals;
  uint32_t searches = 0;
  bool isExercised = false;
};

struct Subject {
  const Setting& setting;
  const Version& version;
};

/// `effort` multiplies the number of inputs. Unless `knowsCallees`, the later version was made
/// without a look at any other function.
std::optional<Difference> search(World& world, Subject before, Subject after, bool knowsCallees,
                                 unsigned effort, Experience& experience, ValidationCounts& counts);

}  // namespace minicc::validator
