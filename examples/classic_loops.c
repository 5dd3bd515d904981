// Ten classic loops, to compare with and without software pipelining:
//
//     minicc --simulate -mtune=textbook examples/classic_loops.c
//     minicc --simulate -mtune=textbook examples/classic_loops.c -fno-modulo-sched
#include <stdio.h>

#define LOOP __attribute__((noinline))
enum { N = 1000, WIDTH = N + 4 };
typedef double *restrict Out;
typedef const double *restrict In;

LOOP void daxpy(Out y, In x, double a, long n) {
  for (long i = 0; i < n; i++) y[i] += a * x[i];
}

LOOP double dot(In x, In y, long n) {
  double sum = 0;
  for (long i = 0; i < n; i++) sum += x[i] * y[i];
  return sum;
}

LOOP double distance(In x, In y, long n) {
  double sum = 0;
  for (long i = 0; i < n; i++) sum += (x[i] - y[i]) * (x[i] - y[i]);
  return sum;
}

LOOP void fir(Out y, In x, In taps, long n) {
  double a = taps[0], b = taps[1], c = taps[2], d = taps[3];
  for (long i = 0; i < n; i++) y[i] = a * x[i] + b * x[i + 1] + c * x[i + 2] + d * x[i + 3];
}

LOOP void iir(Out y, In x, double gain, double decay, long n) {
  double last = 0;
  for (long i = 0; i < n; i++) y[i] = last = gain * x[i] + decay * last;
}

LOOP void stencil3(Out y, In x, long n) {
  for (long i = 0; i < n; i++) y[i] = (x[i] + x[i + 1] + x[i + 2]) * (1.0 / 3);
}

LOOP void stencil5(Out y, In above, In row, In below, long n) {
  for (long i = 0; i < n; i++)
    y[i] = (above[i + 1] + row[i] + row[i + 1] + row[i + 2] + below[i + 1]) * 0.2;
}

LOOP void hydro(Out x, In y, In z, double q, double r, double t, long n) {
  for (long i = 0; i < n; i++) x[i] = q + y[i] * (r * z[i + 2] + t * z[i + 3]);
}

LOOP void complex_product(Out z, In x, In y, long n) {
  for (long i = 0; i < n; i++) {
    z[2 * i] = x[2 * i] * y[2 * i] - x[2 * i + 1] * y[2 * i + 1];
    z[2 * i + 1] = x[2 * i] * y[2 * i + 1] + x[2 * i + 1] * y[2 * i];
  }
}

LOOP void polynomial(Out y, In x, long n) {
  for (long i = 0; i < n; i++) {
    double t = x[i];
    y[i] = ((((((((t + 1) * t + 2) * t + 3) * t + 4) * t + 5) * t + 6) * t + 7) * t + 8) * t;
  }
}

static double x[3 * WIDTH], y[2 * WIDTH], z[2 * WIDTH];

static void show(const char *name) { printf("%s %.6f %.6f\n", name, z[0], z[N - 1]); }

int main(void) {
  for (int i = 0; i < 3 * WIDTH; i++) x[i] = y[i % (2 * WIDTH)] = (i % 17 + 1) / 16.0;
  volatile long n = N;  // so that each loop is compiled for any length
  daxpy(z, x, 2, n), show("daxpy");
  printf("dot %.6f\ndistance %.6f\n", dot(x, y, n), distance(x, y, n));
  fir(z, x, y, n), show("fir");
  iir(z, x, 0.25, 0.75, n), show("iir");
  stencil3(z, x, n), show("stencil3");
  stencil5(z, x, x + WIDTH, x + 2 * WIDTH, n), show("stencil5");
  hydro(z, x, y, 1, 2, 3, n), show("hydro");
  complex_product(z, x, y, n), show("complex_product");
  polynomial(z, x, n), show("polynomial");
}
