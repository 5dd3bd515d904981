// Calls of the library that are written out, worked out or moved give what the library does.
// FLAGS: -lm
#include <errno.h>
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define CHECK(x) (failures += !(x) && printf("line %d fails\n", __LINE__))
/// A call that the compiler cannot see through.
#define REAL(f) (*(__typeof__(f) *volatile *)&(__typeof__(f) *){f})
#define SAME(f, ...) CHECK(same(f(__VA_ARGS__), REAL(f)(__VA_ARGS__)))

static int failures;
static const double sine = sin(1.0), root = pow(2, 0.5);

static int same(double a, double b) { return a != a ? b != b : !memcmp(&a, &b, sizeof a); }
static int sign(int x) { return (x > 0) - (x < 0); }

NOINLINE static void tryNumber(double x, double y) {
  feclearexcept(FE_ALL_EXCEPT);
  SAME(floor, x), SAME(ceil, x), SAME(trunc, x);
  SAME(floorf, x), SAME(ceilf, x), SAME(truncf, x);
  if (x != 0 || y != 0) SAME(fmin, x, y), SAME(fmax, x, y), SAME(fminf, x, y), SAME(fmaxf, x, y);
  CHECK(!fetestexcept(FE_INVALID));
  SAME(pow, x, 2), SAME(pow, x, 1), SAME(sqrt, x * x + fabs(y));
}

NOINLINE static void tryString(const char *s) {
  CHECK(sign(strcmp(s, "if")) == sign(REAL(strcmp)(s, "if")));
  CHECK(sign(strcmp(s, "")) == sign(REAL(strcmp)(s, "")));
  CHECK(sign(strcmp(s, "\xe9")) == sign(REAL(strcmp)(s, "\xe9")));
  CHECK(sign(strncmp(s, "iffy", 3)) == sign(REAL(strncmp)(s, "iffy", 3)));
  CHECK(sign(strncmp(s, "i", 9)) == sign(REAL(strncmp)(s, "i", 9)));
  CHECK((strlen(s) == 0) == (*s == 0));
}

NOINLINE static double sumOfLogs(const double *x, int count, double k) {
  double sum = 0;
  for (int i = 0; i < count; i++) sum += x[i] * log(k);
  return sum;
}

NOINLINE static int countErrors(int count, double k) {
  int errors = 0;
  volatile double sink;
  for (int i = 0; i < count; i++) errno = 0, sink = log(k), errors += errno == EDOM;
  return (void)sink, errors;
}

int main(void) {
  static const double numbers[] = {0, 0.25, 0.5, 1, 1.5, 0x1p23 - 0.5, 0x1p23, 0x1p31 + 0.5,
                                   0x1p52 - 0.5, 0x1p52 + 1, 0x1p63, 0x1p100, INFINITY, NAN};
  enum { COUNT = sizeof numbers / sizeof *numbers };
  for (int i = 0; i < 2 * COUNT; i++) {
    for (int k = 0; k < COUNT; k++) tryNumber(i % 2 ? numbers[i / 2] : -numbers[i / 2], numbers[k]);
  }
  static const char *const strings[] = {"", "i", "if", "iff", "ig", "ie", "\xe9", "\xff", "z"};
  for (unsigned i = 0; i < sizeof strings / sizeof *strings; i++) tryString(strings[i]);
  char text[8] = "-------";
  CHECK(strcpy(text, "abc") == text && !memcmp(text, "abc\0---", 8));

  CHECK(sine == 0x1.aed548f090ceep-1 && root == 0x1.6a09e667f3bcdp+0);
  SAME(cosf, 2), SAME(log, 1), SAME(fmod, -6, 3), SAME(round, -0.25), SAME(atan2, 1, 2);
  errno = 0;
  CHECK(exp(-1000) == 0 && errno == ERANGE && isnan(log(-1)) && errno == EDOM);
  errno = 0;
  CHECK(sumOfLogs(numbers, 0, -1) == 0 && errno == 0);
  CHECK(isnan(sumOfLogs(numbers, 3, -1)) && errno == EDOM && countErrors(3, -1) == 3);
  return failures;
}
