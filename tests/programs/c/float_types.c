// _Float16, _Float128 and the twins of the standard types. Each value is exact, or is IEEE 754's.
#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) if (!(condition)) return __LINE__
#define HAS_TYPE(x, T) _Generic((x), T: 1, default: 0)

_Static_assert(HAS_TYPE(1.0f32 + 1.0f, _Float32) && HAS_TYPE(1.0f32x + 1.0, double), "");
_Static_assert(HAS_TYPE(1.0f64 + 1.0, _Float64) && !HAS_TYPE(1.0f64x, long double), "");
_Static_assert(sizeof(_Complex _Float16) == 4 && HAS_TYPE(1.0q + 1.0L, _Float128), "");

static const _Float128 third = 1 / 3.0f128, table[] = {-2, __builtin_inff128(), 0.5};
static const _Float16 halves[] = {2049, 2051, 65520, 0x1p-24, 0x1p-25, -0.0};

static unsigned bitsOf(_Float16 x) {
  unsigned short bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

__attribute__((noinline)) static _Float128 sum(int count, ...) {
  va_list list;
  va_start(list, count);
  _Float128 total = va_arg(list, _Float32);
  total += va_arg(list, _Float16);
  while (count--) total += va_arg(list, _Float128);
  va_end(list);
  return total;
}

static int quadruple(void) {
  volatile _Float128 one = 1, tiny = 0x1p-112f128, nan = __builtin_nanf128("");
  CHECK(one + tiny > one && one + tiny / 2 == one && (long double)(one + tiny) == 1);
  CHECK(one / 3 == third && third == strtof128("0.33333333333333333333333333333333333333", 0));
  CHECK(!(nan < one) && !(nan >= one) && nan != nan && isnan(nan) && !isless(nan, one));
  CHECK(isinf(table[1]) && signbit(-one) && fabsf128(table[0] * one) == 2 && fpclassify(tiny) == FP_NORMAL);
  CHECK(sqrtf128(one * 4) == 2 && copysignf128(tiny, -one) == -tiny && __FLT128_EPSILON__ == tiny);
  volatile unsigned long large = -1ul;
  volatile __int128 wide = -((__int128)1 << 100) - 1;
  CHECK((unsigned long)(one * large) == large && (__int128)(one * wide) == wide && (short)(one * -2.5) == -2);
  _Complex _Float128 z = __builtin_complex((_Float128)one, (_Float128)2);
  z *= z;
  CHECK(__real__ z == -3 && __imag__ z == 4 && !one == 0);
  CHECK(sum(9, 1.0f32, 2.0f16, one, one, one, one, one, one, one, one, third) == 11 + third);
  return 0;
}

static int half(void) {
  static const unsigned expected[] = {0x6800, 0x6802, 0x7c00, 1, 0, 0x8000};
  volatile double same[] = {2049, 2051, 65520, 0x1p-24, 0x1p-25, -0.0};
  for (int i = 0; i < 6; i++) CHECK(bitsOf(halves[i]) == expected[i] && bitsOf(same[i]) == expected[i]);
  volatile _Float16 big = 2048, one = 1;
  _Float16 stepwise = big;
  stepwise += one;
  stepwise++;
  _Float16 together = big + one + one, updated = one;
  updated += big + one;
  CHECK(updated == 2050 && big + one != big && (int)(big + one) == 2049 && (float)(big + one) == 2049);
  CHECK(stepwise == 2048 && together == 2050 && (int)-big == -2048 && one < big && bitsOf(__FLT16_MAX__) == 0x7bff);
  return 0;
}

int main(void) {
  int line = quadruple();
  return line ? line : half();
}
