// Where only a constant will do, a `const` variable stands for its value.
#include "check.h"

static const int kFour = 4;
enum { kEight = 2 * kFour };
struct flags { unsigned low : kFour; };
_Static_assert(kFour == 4, "");

static int classify(int x) {
  const int two = 2;
  switch (x) {
    case two: return 1;
    case kFour ... kEight: return 2;
    default: return 0;
  }
}

int main(void) {
  CHECK(classify(OPAQUE(2)) == 1 && classify(OPAQUE(3)) == 0 && classify(OPAQUE(8)) == 2);
  struct flags flags = {OPAQUE(255)};
  CHECK(flags.low == 15);
}
