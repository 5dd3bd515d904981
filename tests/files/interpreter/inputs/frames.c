#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#define APART __attribute__((noinline))

static _Thread_local int calls;
static jmp_buf escape;

APART static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vprintf(format, list);
  va_end(list);
  calls++;
}

APART int stack_arrays(int n) {
  int total = 0;
  for (int size = 1; size <= n; size++) {
    int squares[size];
    for (int i = 0; i < size; i++) squares[i] = i * i;
    total += squares[size - 1];
  }
  return total;
}

APART int looked_up(int x) {
  switch (x) {
    case 0: return 9;
    case 1: return -4;
    case 2: return 70;
    case 3: return 5;
    default: return 0;
  }
}

APART int jumps(int x) {
  switch (x) {
    case 0: say("a"); break;
    case 1: say("b"); return 3;
    case 2: say("c");
    case 3: say("d%d", x); break;
    case 4: return stack_arrays(x);
    case 5: longjmp(escape, 7);
  }
  return looked_up(x);
}

APART long double many(int a, int b, int c, int d, int e, int f, short g, long double h) {
  return a + b + c + d + e + f + g / h;
}

int main(void) {
  if (setjmp(escape) == 0) {
    for (int i = 0;; i++) say(" %d\n", jumps(i));
  }
  say("%d %d %d %d %d %d %g %Lg\n", calls, 2, 3, 4, 5, 6, 0.5, many(1, 2, 3, 4, 5, 6, -7, 2));
}
