// A structure of nothing but unnamed bit-fields takes registers, as in gcc, but no room on the stack.

// RUN: gcc -w -DCALLEE -c %s -o their_callee.o && gcc -w -c %s -o their_caller.o
// RUN: for level in -O0 -O2; do \
// RUN:   %minicc $level --verify-each %s their_callee.o -o t && ./t && \
// RUN:   %minicc $level --verify-each -DCALLEE %s their_caller.o -o t && ./t || exit 1; done

#include <stdarg.h>

struct small { int : 32; };
struct large { long : 64; struct small inner[5]; };

long in_register(struct small, long);
long on_stack(long, long, long, long, long, long, struct small, struct large, long);
struct large as_result(long*);
long unnamed(long, long, long, long, long, long, ...);

#ifdef CALLEE
long in_register(struct small s, long n) { return n; }
long on_stack(long a, long b, long c, long d, long e, long f, struct small s, struct large l, long n) {
  __builtin_memset(&l, 0, sizeof l);
  return n;
}
struct large as_result(long* n) {
  *n = 3;
  return (struct large){};
}
long unnamed(long a, long b, long c, long d, long e, long f, ...) {
  va_list rest;
  va_start(rest, f);
  va_arg(rest, struct small);
  va_arg(rest, struct large);
  return va_arg(rest, long);
}
#else
struct small s;
struct large l;
int main(void) {
  long n = 0;
  l = as_result(&n);
  return in_register(s, 1) != 1 || on_stack(0, 0, 0, 0, 0, 0, s, l, 2) != 2 || n != 3 ||
         unnamed(0, 0, 0, 0, 0, 0, s, l, 4L) != 4;
}
#endif
