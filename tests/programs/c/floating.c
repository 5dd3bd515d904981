/* long double, complex numbers, and the builtins that classify floating-point values. */
#include <complex.h>
#include <errno.h>
#include <float.h>
#include <math.h>

#include "check.h"

#define CLASSIFY(type, smallest) \
  CHECK(isnan(OPAQUE((type)NAN)) && !isnan(OPAQUE((type)INFINITY))); \
  CHECK(__builtin_isinf_sign(OPAQUE(-(type)INFINITY)) == -1 && !isinf(OPAQUE((type)NAN))); \
  CHECK(isfinite(OPAQUE((type)1)) && !isfinite(OPAQUE((type)NAN))); \
  CHECK(isnormal(OPAQUE(smallest)) && fpclassify(OPAQUE(smallest) / 2) == FP_SUBNORMAL); \
  CHECK(signbit(OPAQUE(-(type)0)) && !signbit(OPAQUE((type)0)) && fpclassify((type)0) == FP_ZERO); \
  CHECK(isunordered(OPAQUE((type)NAN), 1) && !islessgreater(OPAQUE((type)NAN), 1))

#define COMPLEX(type) { \
    type complex a = OPAQUE((type)3) + 4 * I, b = OPAQUE((type)1) - 2 * I; \
    CHECK(a + b == 4 + 2 * I && a - b == 2 + 6 * I && a * b == 11 - 2 * I && a / 2 == 1.5 + 2 * I); \
    CHECK(a / (b + 1) == -0.25 + 1.75 * I && 1 - a == -2 - 4 * I && ~a == 3 - 4 * I && a != b); \
    a = __builtin_complex(__imag__ a, __real__ a); \
    __imag__ a += 1; \
    CHECK(a++ == 4 + 4 * I && (int)a == 5 && (a *= I) == -4 + 5 * I && !(a - a) && (_Bool)(b - 1)); \
    CHECK(isinf(creall(__builtin_complex((type)INFINITY, (type)NAN) * b))); \
  }

static const double complex kFolded = (1 + 2 * I) * (3 - I) / 2;
static long double global = 1;
static long double change(void) { return global = 100; }
static long double complex twice(long double complex z) { return z + z; }

int main(void) {
  CLASSIFY(float, FLT_MIN);
  CLASSIFY(double, DBL_MIN);
  CLASSIFY(long double, LDBL_MIN);
  COMPLEX(float)
  COMPLEX(double)
  COMPLEX(long double)
  CHECK(kFolded == 2.5 + 2.5 * I && twice(1 + I) == 2 + 2 * I);
  _Complex int gauss = OPAQUE(7) + 1i;
  CHECK(gauss * gauss == 48 + 14i && gauss / (2 + 1i) == 3 - 1i);

  CHECK((long double)OPAQUE(~0ul) == 0x1p64L - 1 && (unsigned long)OPAQUE(0x1p64L - 1) == ~0ul);
  CHECK((unsigned long)OPAQUE(0x1p63L - 0.5L) == ~0ul >> 1 && (unsigned)OPAQUE(4e9L) == 4000000000);
  CHECK(OPAQUE(1.0L) + 0x1p-63L > 1 && (double)(OPAQUE(1.0L) + 0x1p-63L) == 1);
  CHECK(global++ == 1 && global == 2 && (global = 5) + 0 * change() == 5);

  CHECK(copysign(OPAQUE(2.0), -0.0) == -2 && copysignl(OPAQUE(-2.0L), 1) == 2);
  CHECK(fabsf(OPAQUE(-2.0f)) == 2 && fabsl(OPAQUE(-2.0L)) == 2 && sqrtf(OPAQUE(9.0f)) == 3);
  errno = 0;
  CHECK(isnan(sqrt(OPAQUE(-1.0))) && errno == EDOM);
}
