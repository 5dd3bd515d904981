// Dense floating point: a matrix product, LU decomposition and a five-point stencil.
#include "common.h"

void multiply(int n, double *product, const double *a, const double *b) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
      product[i * n + j] = sum;
    }
}

void decompose(int n, double *a) {
  for (int k = 0; k < n; k++)
    for (int i = k + 1; i < n; i++) {
      double factor = a[i * n + k] /= a[k * n + k];
      for (int j = k + 1; j < n; j++) a[i * n + j] -= factor * a[k * n + j];
    }
}

void smooth(int n, double *to, const double *from) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      to[i * n + j] = 0.2 * (from[i * n + j] + from[i * n + j - 1] + from[i * n + j + 1] +
                             from[(i - 1) * n + j] + from[(i + 1) * n + j]);
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 150;
  size_t size = sizeof(double) * n * n;
  double *a = malloc(size), *b = malloc(size), *c = malloc(size);
  uint64_t state = 1, sum = 0;
  for (int round = 0; round < 50; round++) {
    for (int i = 0; i < n * n; i++) a[i] = b[i] = next_random(&state) % 1000 / 999.0;
    for (int i = 0; i < n; i++) a[i * n + i] += n;
    multiply(n, c, a, b);
    decompose(n, c);
    for (int step = 0; step < 30; step++) smooth(n, a, c), smooth(n, c, a);
    sum = checksum(sum, c, size);
  }
  report("matrices", sum);
  return 0;
}
