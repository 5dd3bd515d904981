// For the labs' tests: stops at the first wrong result, and says what it was.
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(call, wanted) expect(#call, call, wanted)

static void expect(const char* call, long result, long wanted) {
  if (result == wanted) return;
  printf("%s is %ld, but should be %ld\n", call, result, wanted);
  exit(1);
}
