// Where only a constant will do, a `const` variable stands for its value.
#include "check.h"

static const int kFour = 4;
enum { kEight = 2 * kFour };
struct flags { unsigned low : kFour; };
_Static_assert(kFour == 4, "");

// That does not make it a constant where macros ask.
#define IS_CONSTANT(x) (sizeof(int) == sizeof *(1 ? (void*)((long)(x) * 0) : (int*)8))
_Static_assert(IS_CONSTANT(4) && !IS_CONSTANT(kFour), "");
_Static_assert(__builtin_choose_expr(__builtin_constant_p(kFour), 0, 1), "");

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
