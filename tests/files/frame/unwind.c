// The unwinder finds its way out of every kind of frame.
// RUN: for level in 0 1 2; do %minicc -O$level --run %s || exit 1; done
#include <execinfo.h>

#define NOINLINE __attribute__((noinline))

static void *volatile escaped;
static volatile int one = 1;

static NOINLINE int depth(void) {
  void *frames[32];
  return backtrace(frames, 32);
}

static NOINLINE int saving(int n) {
  if (n == 0) return 0;
  int a = one, b = one, c = one;
  return depth() + a + b - c - n;
}

static NOINLINE int large(int n) {
  char buffer[20000];
  escaped = buffer;
  return saving(n) * one;
}

static NOINLINE int realigned(int n) {
  _Alignas(128) char buffer[8];
  escaped = buffer;
  return large(n) * one;
}

static NOINLINE int growing(int n) {
  escaped = __builtin_alloca(n * 100);
  return realigned(n) * one;
}

int main(void) { return growing(one) != depth() + 4; }
