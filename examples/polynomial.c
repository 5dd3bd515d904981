// A loop for the modulo scheduler: each iteration is one long chain of dependent operations, so
// the processor's units idle unless iterations overlap. Try --remarks, and -fno-modulo-sched.
#include <stdio.h>

// e^x by its series, up to x^12.
void exponential(double *restrict y, const double *restrict x, long count) {
  for (long i = 0; i < count; i++) {
    double v = x[i];
    double sum = v * (1.0 / 479001600) + 1.0 / 39916800;
    sum = sum * v + 1.0 / 3628800;
    sum = sum * v + 1.0 / 362880;
    sum = sum * v + 1.0 / 40320;
    sum = sum * v + 1.0 / 5040;
    sum = sum * v + 1.0 / 720;
    sum = sum * v + 1.0 / 120;
    sum = sum * v + 1.0 / 24;
    sum = sum * v + 1.0 / 6;
    sum = sum * v + 1.0 / 2;
    sum = sum * v + 1;
    y[i] = sum * v + 1;
  }
}

int main(void) {
  enum { COUNT = 9 };
  double x[COUNT], y[COUNT];
  for (int i = 0; i < COUNT; i++) x[i] = (i - 4) / 4.0;
  exponential(y, x, COUNT);
  for (int i = 0; i < COUNT; i++) printf("exp(%5.2f) = %.8f\n", x[i], y[i]);
  return 0;
}
