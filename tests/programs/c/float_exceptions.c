/* What the program computes raises its exceptions, and what it skips raises none. */
#include <fenv.h>
#include <math.h>

#include "check.h"

#define NEVER __attribute__((noinline))
#define SERIOUS (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)
volatile double sink;
#define RAISES(expected, ...) \
  (feclearexcept(FE_ALL_EXCEPT), sink = (__VA_ARGS__), CHECK(fetestexcept(SERIOUS) == (expected)))

static double quotient(double a, double b) { return a / b; }
static double product(double a, double b) { return a * b; }
static int is_less(double a, double b) { return a < b; }
static float narrowed(double x) { return x; }

NEVER static double scale(double* values, const int* wanted, int count, double total) {
  for (int i = 0; i < count; i++) {
    if (wanted[i]) values[i] *= 1 / total;
  }
  return values[0];
}
NEVER static double count_small(const int* wanted, int count, double x) {
  int small = 0;
  for (int i = 0; i < count; i++) small += wanted[i] && x < 1;
  return small;
}
NEVER static double sum_converted(const int* wanted, int count, double x) {
  long sum = 0;
  for (int i = 0; i < count; i++) {
    if (wanted[i]) sum += (long)x;
  }
  return sum;
}

NEVER static int decides_nothing(double a, double b) {
#pragma STDC FENV_ACCESS ON
  if (a < b) {}
  return 0;
}

#define CHECK_COMPARISONS(type)                                                           \
  do {                                                                                    \
    volatile type nan = NAN, one = 1;                                                     \
    RAISES(FE_INVALID, nan < one);                                                        \
    RAISES(FE_INVALID, nan <= one);                                                       \
    RAISES(FE_INVALID, !(one > nan));                                                     \
    RAISES(FE_INVALID, one >= nan ? 3 : 4);                                               \
    RAISES(0, (nan == one) + (nan != one) + !nan);                                        \
    RAISES(0, isless(nan, one) + islessequal(one, nan) + isgreater(nan, one) +            \
                  isgreaterequal(nan, one) + islessgreater(nan, one) + isunordered(nan, one)); \
    CHECK(sink == 1);                                                                     \
    RAISES(0, isinf(nan) + isfinite(nan) + isnormal(nan) + !isnan(nan) + (fpclassify(nan) != FP_NAN)); \
    CHECK(sink == 0);                                                                     \
    RAISES(0, sqrt(nan));                                                                 \
    RAISES(FE_INVALID, sqrt(-one));                                                       \
  } while (0)

static const double kInfinite = 1.0 / 0.0, kInvalid = INFINITY - INFINITY;
static const int kLess = NAN < 1;

int main(void) {
  RAISES(FE_DIVBYZERO, 1.0 / 0.0);
  RAISES(FE_DIVBYZERO, 1.0L / 0.0L);
  RAISES(FE_DIVBYZERO, quotient(1, 0));
  RAISES(FE_INVALID, quotient(0, 0));
  RAISES(FE_INVALID, INFINITY - INFINITY);
  RAISES(FE_INVALID, product(0, INFINITY));
  RAISES(FE_OVERFLOW, product(1e300, 1e300));
  RAISES(FE_OVERFLOW, narrowed(1e300));
  RAISES(FE_INVALID, NAN < 1);
  RAISES(FE_INVALID, is_less(NAN, 1));
  RAISES(0, product(INFINITY, 2) + quotient(NAN, 0));
  CHECK(isinf(kInfinite) && isnan(kInvalid) && !kLess);

  double values[4] = {1, 2, 3, 4};
  static int none[4];
  RAISES(0, scale(values, OPAQUE(&none[0]), OPAQUE(4), OPAQUE(0.0)));
  RAISES(0, count_small(OPAQUE(&none[0]), OPAQUE(4), OPAQUE(NAN)));
  RAISES(0, sum_converted(OPAQUE(&none[0]), OPAQUE(4), OPAQUE(1e300)));

  RAISES(FE_INVALID, decides_nothing(OPAQUE(NAN), 1));

  CHECK_COMPARISONS(float);
  CHECK_COMPARISONS(double);
  CHECK_COMPARISONS(long double);
}
