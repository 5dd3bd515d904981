// Thirty loops on arrays that fit in the first cache, each timed in cycles for one iteration.
// There may be no cycle counter to read, so a chain of additions, at a cycle each, is the clock.
#include <math.h>
#include <stdio.h>
#include <time.h>

enum { N = 600, CALLS = 8, TRIES = 1500 };
static double xs[2 * N + 8], ys[2 * N + 8], zs[2 * N + 8];
static unsigned long as[N], bs[N];

#define P3(t) (((t + 1) * t + 2) * t + 3)
#define P5(t) ((P3(t) * t + 4) * t + 5)
#define P8(t) (((P5(t) * t + 6) * t + 7) * t + 8)
#define P12(t) ((((P8(t) * t + 9) * t + 10) * t + 11) * t + 12)

#define LOOPS(X)                                                                             \
  X(offset, z[i] = x[i] + k)                                                                   \
  X(scale, z[i] = k * x[i])                                                                  \
  X(triad, z[i] = x[i] + k * y[i])                                                           \
  X(sum, s += x[i])                                                                          \
  X(dot, s += x[i] * y[i])                                                                   \
  X(distance, s += (x[i] - y[i]) * (x[i] - y[i]))                                            \
  X(maximum, s = x[i] > s ? x[i] : s)                                                        \
  X(prefix_sum, z[i] = s += x[i])                                                            \
  X(iir, z[i] = s = x[i] + k * s)                                                            \
  X(tridiagonal, z[i] = s = y[i] * (x[i] - s))                                               \
  X(fir4, z[i] = 2.5 * x[i] + 3 * x[i + 1] + 5 * x[i + 2] + 7 * x[i + 3])                    \
  X(stencil3, z[i] = (x[i] + x[i + 1] + x[i + 2]) * k)                                       \
  X(stencil5, z[i] = (y[i] + x[i] + x[i + 1] + x[i + 2] + y[i + 4]) * k)                     \
  X(hydro, z[i] = k + y[i] * (3 * x[i + 2] + 5 * x[i + 3]))                                  \
  X(state, z[i] = x[i] + k * (y[i] + k * y[i + 1]) + 3 * (x[i + 3] + k * (x[i + 2] + k)))    \
  X(complex_product, (z[2 * i] = x[2 * i] * y[2 * i] - x[2 * i + 1] * y[2 * i + 1],          \
                      z[2 * i + 1] = x[2 * i] * y[2 * i + 1] + x[2 * i + 1] * y[2 * i]))     \
  X(polynomial3, z[i] = P3(x[i]))                                                            \
  X(polynomial5, z[i] = P5(x[i]))                                                            \
  X(polynomial8, z[i] = P8(x[i]))                                                            \
  X(polynomial12, z[i] = P12(x[i]))                                                          \
  X(quotient, z[i] = x[i] / y[i])                                                            \
  X(rational, z[i] = P3(x[i]) / P3(y[i]))                                                    \
  X(continued_fraction, s = x[i] + k / s)                                                    \
  X(magnitude, z[i] = fabs(x[i]) + fabs(y[i]))                                               \
  X(convert, z[i] = (long)a[i] * k)                                                          \
  X(integer_sum, h += a[i])                                                                  \
  X(integer_product, b[i] = a[i] * a[i] * h)                                                 \
  X(fnv_hash, h = (h ^ a[i]) * 1099511628211)                                                \
  X(xorshift, (h ^= h << 13, h ^= h >> 7, b[i] = h ^= h << 17))                              \
  X(modulo, b[i] = a[i] % 1000003)

#define PARAMETERS                                                                  \
  double *restrict z, const double *restrict x, const double *restrict y, double k, \
      unsigned long *restrict b, const unsigned long *restrict a, unsigned long h, long n
#define DEFINE(name, step)                                \
  __attribute__((noinline)) double loop_##name(PARAMETERS) { \
    double s = 1;                                         \
    for (long i = 0; i < n; i++) step;                    \
    return s + (long)h;                                   \
  }
LOOPS(DEFINE)

enum { ADDITIONS = 16 };
__attribute__((noinline)) double additions(PARAMETERS) {
  for (long i = 0; i < n; i++) __asm__ volatile(".rept 16\naddq %0, %0\n.endr" : "+r"(h));
  return (long)h;
}

static double nanoseconds(double (*volatile loop)(PARAMETERS), long n) {
  struct timespec start, end;
  clock_gettime(CLOCK_MONOTONIC, &start);
  for (int call = 0; call < CALLS; call++) loop(zs, xs, ys, 0.5, bs, as, 12345, n);
  clock_gettime(CLOCK_MONOTONIC, &end);
  return (end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec);
}

// The best of many short runs misses every interruption, and the difference of two lengths leaves
// out what a call costs.
static double cycles(double (*loop)(PARAMETERS)) {
  double best[4] = {1e30, 1e30, 1e30, 1e30};
  for (int attempt = 0; attempt < TRIES; attempt++) {
    for (int k = 0; k < 4; k++)
      best[k] = fmin(best[k], nanoseconds(k < 2 ? loop : additions, k % 2 ? N : N / 3));
  }
  return ADDITIONS * (best[1] - best[0]) / (best[3] - best[2]);
}

int main(void) {
  for (int i = 0; i < 2 * N + 8; i++) xs[i] = 1 + i % 7 / 8.0, ys[i] = 0.25 + i % 5 / 8.0;
  for (int i = 0; i < N; i++) as[i] = i * 2654435761UL;
#define MEASURE(name, step) printf(#name " %.2f\n", cycles(loop_##name));
  LOOPS(MEASURE)
}
