// Stops after each pass in turn, edits the MIR, and goes on to a program that shows the edit.
// RUN: for pass in $(%minicc --list-passes | cut -d' ' -f1); do \
// RUN:   %minicc -O2 --pipeline-all %s --stop-after=$pass -o stopped.mir && \
// RUN:   sed 's/123456/654321/' stopped.mir > edited.mir && \
// RUN:   %minicc -O2 --pipeline-all edited.mir --start-after=$pass --verify-each --run | FileCheck %s \
// RUN:   || { echo "after $pass"; exit 1; }; done
// CHECK: 654321 385.0 21 120

// An allocation of minicc's own, with one operand moved to another register.
// RUN: %minicc %s --stop-after=regalloc | sed '0,/rdi:\(%%[a-z0-9.]*\) = copy/s//r11:\1 = copy/' > wrong.mir
// RUN: not %minicc wrong.mir -c 2>&1 | FileCheck %s --check-prefix=WRONG
// WRONG: wrong.mir:{{[0-9]+}}:{{[0-9]+}}: error: {{.*}}rdi

#include <stdarg.h>
#include <stdio.h>

struct pair {
  double sum;
  long count;
};

__attribute__((noinline)) struct pair squares(const double *x, long count) {
  double sum = 0;
  for (long i = 0; i < count; i++) sum += x[i] * x[i];
  return (struct pair){sum, count};
}

static int add(int count, ...) {
  va_list rest;
  va_start(rest, count);
  int sum = 0;
  while (count--) sum += va_arg(rest, int);
  va_end(rest);
  return sum;
}

int run(const char *code) {
  static void *const ends[] = {&&next, &&done};
  int value = 1;
next:
  switch (*code++) {
    case '0': value -= 1; break;
    case '1': value += 1; break;
    case '2': value *= 2; break;
    case '3': value *= 3; break;
    case '4': value <<= 2; break;
    case '5': value *= 5; break;
  }
  goto *ends[*code == 0];
done:
  return value;
}

int main(int argc, char **argv) {
  double x[argc * 10];
  for (int i = 0; i < argc * 10; i++) x[i] = i + 1;
  struct pair result = squares(x, argc * 10);
  printf("%d %.1f %d %d\n", 123456, result.sum, add(2, (int)result.count, 11), run("1345"));
}
