// A variable that stays in memory keeps its name when it is inlined, though its function is freed.
// RUN: %minicc %s --threads=1 --stop-after=regalloc | FileCheck %s
// CHECK: function @outer
// CHECK: slot $reading size 4

void measure(int*);

int inner(void) {
  int reading;
  measure(&reading);
  return reading;
}

// Its passes reuse the memory.
int between(int x) { return x * x + 3; }

int outer(void) { return inner() + 1; }
