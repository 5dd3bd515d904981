// A polynomial of degree 16 over an array: each iteration is one long chain of dependent
// operations, which is where overlapping the iterations pays.
#include "common.h"

enum { COUNT = 2000, ROUNDS = 16000 };

void evaluate(double *restrict y, const double *restrict x, long count) {
  for (long i = 0; i < count; i++) {
    double v = x[i], sum = 0.0588;
    sum = (((sum * v - 0.0625) * v + 0.0667) * v - 0.0714) * v + 0.0769;
    sum = (((sum * v - 0.0833) * v + 0.0909) * v - 0.1) * v + 0.1111;
    sum = (((sum * v - 0.125) * v + 0.1429) * v - 0.1667) * v + 0.2;
    y[i] = (((sum * v - 0.25) * v + 0.3333) * v - 0.5) * v + 0.9;
  }
}

int main(int argc, char **argv) {
  long count = argc > 1 ? atol(argv[1]) : COUNT;
  double *x = malloc(count * sizeof *x), *y = malloc(count * sizeof *y), total = 0;
  for (long i = 0; i < count; i++) x[i] = (double)i / count;
  for (int round = 0; round < ROUNDS; round++) {
    evaluate(y, x, count);
    total += x[round % count] = y[round * 7 % count];
  }
  printf("%.12f\n", total);
  report("values", checksum(0, y, count * sizeof *y));
  return 0;
}
