// An overrun of one word is caught on every way out of a function, and spares its other locals.

// RUN: for level in -O0 -O1 -O2; do for flags in "" "-fPIC -fno-plt -g" -fno-omit-frame-pointer; do \
// RUN:   %minicc --verify-each $level $flags -fstack-protector-strong %s -o t && ./t || exit 1; done; done
// RUN: %minicc -O2 -fstack-protector-strong --emit=nasm %s -o t.asm && nasm -felf64 t.asm && gcc t.o -o t && ./t
// RUN: %minicc -O2 -fstack-protector-strong --emit=mir --stop-after=frame %s -o t.mir && %minicc t.mir -o t && ./t

#include <setjmp.h>
#include <string.h>

static jmp_buf back;
void __stack_chk_fail(void) { longjmp(back, 1); }

void* (*volatile fill)(void*, int, size_t) = memset;
volatile int spoiled;
int same(int x) { return x; }
int (*volatile last)(int) = same;

static int returns(int extra) {
  char text[32];
  long large_but_no_array = 0;
  struct { long a, b, c, d, e, f; } record;
  fill(&record, 0, sizeof record);
  fill(&large_but_no_array, 0, sizeof large_but_no_array);
  fill(text, 'x', sizeof text + extra);
  spoiled |= record.a || record.f || large_but_no_array;
  if (extra < 0) return 1;
  return text[0];
}

static int ends_in_call(int extra) {
  volatile char text[16];
  for (int i = 0; i < 16 + extra; i++) text[i] = 'x';
  return last(text[0]);
}

static int is_realigned(int extra) {
  _Alignas(128) char text[128];
  fill(text, 'x', sizeof text + extra);
  return text[0];
}

static int has_both_kinds(int extra) {
  char text[16];
  int* numbers = __builtin_alloca(64 + extra);
  fill(numbers, 0, 64);
  fill(text, 'x', sizeof text + extra);
  return text[0];
}

int (*volatile tests[])(int) = {returns, ends_in_call, is_realigned, has_both_kinds};

int main(void) {
  for (volatile int i = 0; i < 4; i++) {
    if (setjmp(back)) return 10 + i;
    if (tests[i](0) != 'x') return 20 + i;
    if (setjmp(back)) continue;
    tests[i](8);
    return 30 + i;
  }
  return spoiled;
}
