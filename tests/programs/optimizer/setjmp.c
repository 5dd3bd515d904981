// A function that calls setjmp is optimized, and yet its variables come through a longjmp.
#include <setjmp.h>
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))

static jmp_buf back;
static volatile int seed = 3;

NOINLINE static int leave(int code) { longjmp(back, code); }
NOINLINE static long mix(long a) { return a * 31 + seed; }

// More values than there are registers, so that spill slots are used and used again.
#define CROWD(x)                                                                         \
  ({                                                                                     \
    long a = mix(x), b = mix(a), c = mix(b), d = mix(c), e = mix(d), f = mix(e);         \
    long g = mix(f), h = mix(g), i = mix(h), j = mix(i);                                 \
    mix(j) + a + b + c + d + e + f + g + h + i + j;                                      \
  })

NOINLINE static long unchanged(long p, long q, double r) {
  long copy = p * q;
  if (setjmp(back)) return copy + p + q + (long)r;
  long y = copy;
  for (int k = 0; k < seed; k++) y = CROWD(y) & 1023;
  return leave(y + 1);  // and this must not be a jump
}

// The standard leaves these indeterminate, but they keep their last values, as without optimization.
NOINLINE static int changed(void) {
  int rounds = 0;
  struct { int last, sum; } seen = {0, 0};
  seen.last = setjmp(back);
  seen.sum += seen.last;
  if (++rounds < 5) leave(rounds);
  return seen.sum * 10 + rounds;
}

__attribute__((const)) NOINLINE static long constant(long a) { return a * 7; }

// The optimizer may carry `constant(6)` across the call, in a value that no variable had.
NOINLINE static long shared(void) {
  long before = constant(6);
  seed += before - 42;
  if (setjmp(back)) return constant(6);
  long y = constant(6);
  for (int k = 0; k < seed; k++) y = (y + CROWD(y)) & 1023;
  return leave(y + 1);
}

NOINLINE static int in_loop(int count) {
  int caught = 0;
  for (int n = 0; n < count; n++) {
    int table[count];
    for (int k = 0; k < count; k++) table[k] = k * n;
    if (setjmp(back)) {
      caught += table[count - 1];
    } else if (n % 2) {
      leave(CROWD(n) | 1);
    }
  }
  return caught;
}

int main(void) {
  return unchanged(5, 6, 7.5) != 48 || changed() != 105 || shared() != 42 || in_loop(6) != 45;
}
