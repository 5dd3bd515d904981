// With general registers only, no copy, loop or variadic prologue touches an SSE register, and what
// cannot do without one is an error. Nothing is ever kept below the stack pointer.

// RUN: %minicc -O2 -S %s -o - | grep -q xmm
// RUN: for level in -O0 -O2; do for flag in -mgeneral-regs-only -mno-sse -DBY_ATTRIBUTE; do \
// RUN:   %minicc --verify-each $level $flag -mno-red-zone -S %s -o t.s && not grep -E 'xmm|-[0-9]+\(%%rsp' t.s && \
// RUN:   %minicc t.s -o t && ./t || exit 1; done; done
// RUN: %minicc -mgeneral-regs-only -dM -E %s | not grep __SSE
// RUN: for type in double 'long double'; do not %minicc -mgeneral-regs-only "-DREAL=$type" -c %s 2>&1 \
// RUN:   | FileCheck %s || exit 1; done

#include <stdarg.h>

#ifdef BY_ATTRIBUTE
#define PLAIN __attribute__((noinline, target("general-regs-only")))
#else
#define PLAIN __attribute__((noinline))
#endif

struct block { int words[24]; } a = {{[23] = 5}}, b;

PLAIN void move(void) { b = a; a = (struct block){0}; }
PLAIN void add(int* restrict to, const int* from, int n) { for (int i = 0; i < n; i++) to[i] += from[i]; }
PLAIN int second(int first, ...) {
  va_list rest;
  va_start(rest, first);
  return va_arg(rest, int);
}

#ifdef REAL
// CHECK: general_registers.c:[[@LINE+1]]:{{[0-9]+}}: error: this needs a floating-point register, but 'half' is compiled with general registers only
int half(int n) { return n / (REAL)2.5; }
#endif

int main(void) {
  move();
  add(a.words, b.words, 24);
  return a.words[23] != 5 || second(1, 2) != 2;
}
