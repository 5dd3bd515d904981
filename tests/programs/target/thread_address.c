// The linker rewrites the code that finds a thread-local, and what it writes sets no flags.
#include "../c/check.h"

_Thread_local int counter;

static void note(int *place) {
  if (place) *place = 7;
}

__attribute__((noinline)) void note_if_zero(int a) {
  if (a == 0) note(&counter);
}

__attribute__((noinline)) int sign_if_less(int a, int b) {
  if (a < b) return (long)&counter < 0 ? -1 : 1;
  return 0;
}

int main(void) {
  note_if_zero(OPAQUE(0));
  CHECK(counter == 7);
  CHECK(sign_if_less(OPAQUE(1), OPAQUE(2)) == 1);
}
