// With no -O flag a program means what it does at -O0, though -O1's passes run.
// RUN: %minicc %s --run && %minicc -O0 %s --run
// RUN: %minicc -O2 -fwrapv -fno-strict-aliasing -fno-omit-frame-pointer %s --run
// RUN: %minicc -O1 -fno-strict-overflow -fno-omit-frame-pointer %s --run
// RUN: %minicc -c %s --remarks=inline 2>&1 | grep "inlined.*twice"
//
// Each licence is taken from the level on where gcc takes it, or when a flag gives it.
// RUN: %minicc -O1 -fno-omit-frame-pointer %s -o wraps && { ./wraps; test $? = 1; }
// RUN: %minicc -O2 -fwrapv -fno-omit-frame-pointer %s -o types && { ./types; test $? = 2; }
// RUN: %minicc -fstrict-aliasing %s -o types && { ./types; test $? = 2; }
// RUN: %minicc -O1 -S %s -o - | sed -n '/^inner:/,/ret/p' | not grep rbp
//
// RUN: for level in '' -O0; do %minicc $level -c %s -o %t.o && nm %t.o > symbols \
// RUN:   && grep -q ' version$' symbols && grep -q ' forDebuggers$' symbols \
// RUN:   && not grep neverCalled symbols || exit; done
// RUN: %minicc -O1 -c %s -o %t.o && nm %t.o | not grep -e version -e forDebuggers
//
// -g alone means -O0.
// RUN: %minicc -g -c %s -o plain.o && %minicc -g -O0 -c %s -o zero.o && cmp plain.o zero.o
// RUN: %minicc -g -O1 -c %s -o one.o && not cmp -s plain.o one.o
#include <limits.h>

#define APART __attribute__((noipa))

static const char version[] = "@(#) 1.0";
static void forDebuggers(void) {}
static inline void neverCalled(void) {}
static int twice(int x) { return 2 * x; }

APART int overflows(int x) { return x + 5 < 3; }

APART int punned(int *number, float *same) {
  *number = 1;
  *same = 0;
  return *number;
}

APART void *inner(void) {
  void **frame;
  __asm__ volatile(".byte 0x48, 0x89, 0xe8" : "=a"(frame));  // the frame pointer into rax
  return *frame;
}

int main(void) {
  int number;
  if (!overflows(INT_MAX)) return 1;
  if (punned(&number, (float *)&number) != 0) return 2;
  if (inner() != __builtin_frame_address(0)) return 3;
  return twice(number);
}
