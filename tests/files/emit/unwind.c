// From every instruction, an unwinder finds the caller and its callee-saved registers.

// RUN: gcc -c %S/inputs/single_step.c -o step.o
// RUN: for flags in -O0 -O1 -O2 "-O2 -fno-omit-frame-pointer"; do \
// RUN:   %minicc $flags -c %s -o t.o && gcc t.o step.o -o t && ./t | FileCheck %s && \
// RUN:   %minicc $flags -S %s -o t.s && gcc t.s step.o -o t && ./t | FileCheck %s || exit 1; done

// CHECK: 1101 after many steps

#define APART __attribute__((noinline)) static

static volatile long one = 1;

APART long touch(volatile char* bytes) { return *bytes = one; }

APART long large(void) {
  char bytes[20000];
  return touch(bytes);
}

APART long aligned(void) {
  _Alignas(128) char bytes[8];
  return touch(bytes);
}

APART long growing(long size) {
  char bytes[size];
  return touch(bytes);
}

APART long with_assembly(void) {
  char byte;
  __asm__ volatile("xor %%ebx, %%ebx" ::: "rbx");
  return touch(&byte);
}

// Its early exit needs no frame, and its other path needs every register.
APART long crowded(long n) {
  if (n == 0) return 1;
  long a = one, b = one * 2, c = one * 3, d = one * 4, e = one * 5, f = one * 6, g = one * 7;
  long rest = crowded(n - 1);
  return rest * a + b * c + d * e * f * g / rest + rest * g;
}

APART long in_tail(long n) { return n ? growing(n * 5000) : large(); }

long subject(void) {
  return in_tail(0) + in_tail(one) + aligned() + with_assembly() + crowded(one) + 243;
}
