// The checks of what the rule file cannot state. Each prints a line, "NAME: N inputs", for each
// thing that it has tried, and throws a Counterexample if one is wrong.
#pragma once

#include <string>

namespace minicc::prove {

struct Counterexample {
  std::string text;
};

void checkKnownBits();
void checkRewrites();

}  // namespace minicc::prove
