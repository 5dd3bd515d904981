// At level 3, the room at a pointer is that of the object which the program chose.
// RUN: %minicc -O2 -D_FORTIFY_SOURCE=3 --verify-each %s -o %t && %t
// RUN: for case in 1 2 3; do { %t $case 2>&1 || true; } | grep -q 'buffer overflow' || exit 1; done
#include <stdlib.h>
#include <string.h>

volatile int four = 4;
void *volatile kept;

int main(int argc, char **argv) {
  int overrun = argc > 1 ? atoi(argv[1]) : 0;
  char small[8], large[64], counted[four * 4];
  kept = memset(four ? small : large, 1, 8 + (overrun == 1));
  kept = memset(four ? large : small, 1, four * 16);
  kept = memset(four ? malloc(four) : malloc(four + 9), 1, four + (overrun == 2));
  char *p = counted;
  for (int i = 0; i < four + (overrun == 3); i++, p += 4) kept = memset(p, 1, four);

  // Pointers that come back from the end, or from before the start.
  p = counted + sizeof counted;
  for (int i = 0; i < four; i++) kept = memset(p -= four, 1, four);
  p = large - four;
  for (int i = 0; i < four; i++) kept = memset(p += four, 1, four);
  kept = memset((four ? small + 8 : large + 64) - four, 1, four);
}
