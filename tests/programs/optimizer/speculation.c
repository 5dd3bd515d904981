// Code in a loop that is invariant, but that the program never reaches.
#include <signal.h>
#include <unistd.h>

#include "../c/check.h"

#define NOINLINE __attribute__((noinline))

// The cycle of `first` and `second` has two ways in, and `second` leaves the function.
#define AFTER_IRREDUCIBLE_CYCLE(name, statement)         \
  NOINLINE int name(int *restrict p, int n, int *a) {    \
    int sum = 0;                                         \
    for (int i = 0; i < n; i++) {                        \
      int j = i;                                         \
      if (a[i]) goto second;                             \
    first:                                               \
      j += a[j & 3];                                     \
      if (j != 7) goto after;                            \
    second:                                              \
      j += a[1] * 3;                                     \
      if (j > 100) return -1;                            \
      goto first;                                        \
    after:                                               \
      statement;                                         \
    }                                                    \
    return sum;                                          \
  }
AFTER_IRREDUCIBLE_CYCLE(loads, sum += *p)
AFTER_IRREDUCIBLE_CYCLE(stores, *p = i)
AFTER_IRREDUCIBLE_CYCLE(divides, sum += 1000 / (n - 2))

long number;
static long peek(void *object, int is_pointer) { return is_pointer ? *(char **)object != 0 : 0; }

NOINLINE long with_another_type(long *p, const int *is_pointer, int n) {
  long sum = 0;
  int i = 0;
  *p = 1;
  do sum += peek(&number, is_pointer[i]);
  while (++i < n);
  sum += number;
  *p = 2;
  return sum;
}

NOINLINE int after_endless_loop(int n, int divisor, unsigned even) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    for (;;) {
      even = even * 3 + 2;
      if (even == 1) break;
    }
    sum ^= 1000 / divisor;
  }
  return sum;
}

static void succeed(int signal) { _exit(0); }

int main(void) {
  static const int constant = 1;
  int large[4] = {200, 200, 200, 200};
  CHECK(loads(OPAQUE((int *)0), OPAQUE(2), large) == -1);
  CHECK(stores(OPAQUE((int *)&constant), OPAQUE(2), large) == -1);
  CHECK(divides(OPAQUE((int *)0), OPAQUE(2), large) == -1);
  CHECK(with_another_type(OPAQUE(&number), (int[3]){0}, OPAQUE(3)) == 1);

  signal(SIGALRM, succeed);
  ualarm(10000, 0);
  after_endless_loop(OPAQUE(5), OPAQUE(0), OPAQUE(2u));
  return 1;
}
