// Effects that are easy to lose or to invent: a store of another type, a floating-point exception.
#include <fenv.h>

#include "check.h"

typedef enum { NOTHING } __attribute__((may_alias)) any;
__attribute__((noinline)) float through_enumeration(float *number, any *same) {
  *number = 1;
  *same = NOTHING;
  return *number;
}

int main(void) {
  float number;
  CHECK(through_enumeration(&number, OPAQUE((any *)&number)) == 0);

  feclearexcept(FE_INVALID);
  CHECK((unsigned long)OPAQUE(1e19) == 10000000000000000000u && (unsigned long)OPAQUE(3.5f) == 3);
  CHECK(!fetestexcept(FE_INVALID));
}
