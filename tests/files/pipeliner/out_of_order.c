// Verdicts for a real processor give the test that decided, and name units in words.
// RUN: %minicc -c --remarks=modulo-schedule %s 2>&1 | FileCheck %s --implicit-check-not=Zn4
// RUN: %minicc -c --remarks=modulo-schedule -mtune=skylake %s 2>&1 | FileCheck %s --check-prefix=INTEL
// INTEL: bounds: {{[0-9]+}} by the 2 {{[a-z -]+}} ports,

int printf(const char *, ...);

// CHECK: pipelined: II 10, {{.*}} 5 by the {{[0-9]}} floating-point
// CHECK-SAME: but at II 9 it would have more than 6 stages
// CHECK-SAME: fewer than II because the processor runs out of order
void horner(double *y, const double *x, long n) {
  for (long i = 0; i < n; i++) {
    double t = x[i];
    y[i] = ((((((((t + 1) * t + 2) * t + 3) * t + 4) * t + 5) * t + 6) * t + 7) * t + 8) * t;
  }
}

// CHECK: not pipelined: {{.*}} under 12 instructions; besides, the recurrence through the x86.fdiv
double settle(double x, double y, long n) {
  for (long i = 0; i < n; i++) x = y / (y / (y / (y / x)));
  return x;
}

// CHECK: not pipelined: the recurrence through the x86.fdiv at line [[#@LINE+2]]
double settle_longer(double x, double y, long n) {
  for (long i = 0; i < n; i++) x = y / (y / (y / (x + 1) + 2) + 3) * (y + i) + 4 * (y - i);
  return x;
}

// CHECK: not pipelined: it makes a call at line [[#@LINE+2]]
void show(long n) {
  for (long i = 0; i < n; i++) printf("%ld\n", i);
}
