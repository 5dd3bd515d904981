// Control flow that is legal, and that a pass may not expect.
#include "../c/check.h"

static __attribute__((noinline)) int switch_is_its_own_default(int x) {
  for (;;) {
    switch (x) {
      case 1: return 10;
      case 2: return 20;
    }
  }
}

static __attribute__((noinline)) int step_is_first_used_in_another_block(void) {
  int count = 0;
  unsigned left = 0;
  do {
    left -= 1 << 26;
    if (++count > 1000) abort();
  } while (left > 0);
  return count;
}

static void pong(void);
void ping(void) { pong(); }
static void pong(void) { ping(); }

int main(void) {
  CHECK(switch_is_its_own_default(OPAQUE(2)) == 20);
  CHECK(step_is_first_used_in_another_block() == 64);
}
