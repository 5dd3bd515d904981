/* __int128: each operation at run time against the same one folded, or against a slow version. */
#include <stdarg.h>

#include "check.h"

typedef __int128 wide;
typedef unsigned __int128 uwide;
#define WIDE(high, low) ((wide)((uwide)(high) << 64 | (low)))
#define SAME(a, op, b) CHECK((OPAQUE(a) op OPAQUE(b)) == ((a) op (b)))
#define ALL(a, b) \
  SAME(a, +, b), SAME(a, -, b), SAME(a, /, b), SAME(a, %, b), SAME(a, &, b), SAME(a, |, b), \
  SAME(a, ^, b), SAME(a, <, b), SAME(a, <=, b), SAME(a, >, b), SAME(a, >=, b), SAME(a, ==, b)
#define SHIFTS(x, n) CHECK(OPAQUE(x) >> n == (x) >> n && OPAQUE((uwide)x) << n == (uwide)(x) << n)

static wide sum(int count, ...) {
  va_list list;
  va_start(list, count);
  wide total = 0;
  while (count--) total += va_arg(list, wide);
  va_end(list);
  return total;
}

static int classify(wide x) {
  switch (x) {
    case WIDE(1, 0): return 1;
    case -5 ... 5: return 2;
    default: return 3;
  }
}

int main(void) {
  ALL(WIDE(1, ~0ul), WIDE(0, 1));
  ALL(WIDE(-7, 3), WIDE(-7, 1ul << 63));
  ALL((uwide)WIDE(-7, 3), (uwide)WIDE(2, 5));
  SAME((uwide)WIDE(0x1234, ~0ul), *, (uwide)WIDE(77, 0xfedcba9876543210));
  CHECK((wide)OPAQUE(-3l) * OPAQUE(1l << 62) == -3 * ((wide)1 << 62));
  CHECK((uwide)OPAQUE(~0ul) * OPAQUE(~0ul) == (uwide)WIDE(-2, 1));
  CHECK(-OPAQUE(WIDE(1, 0)) == WIDE(-1, 0) && ~OPAQUE(WIDE(1, 0)) == WIDE(-2, ~0ul));
  CHECK(!!OPAQUE(WIDE(1, 0)) && (_Bool)OPAQUE(WIDE(1, 0)));

  SHIFTS(WIDE(-9, 0x8000000000000001), 0), SHIFTS(WIDE(-9, 0x8000000000000001), 1);
  SHIFTS(WIDE(-9, 5), 63), SHIFTS(WIDE(-9, 5), 64), SHIFTS(WIDE(9, 5), 65), SHIFTS(WIDE(-9, 5), 127);
  uwide left = WIDE(0x8765, 0x4321);
  wide right = WIDE(-0x8765, 0x4321);
  for (int count = 0; count < 128; ++count, left += left, right >>= 1) {
    CHECK((uwide)WIDE(0x8765, 0x4321) << count == left);
    CHECK(WIDE(-0x8765, 0x4321) >> count == right);
  }

  CHECK((double)OPAQUE(WIDE(-1, 0)) == -0x1p64 && (float)OPAQUE((uwide)1 << 127) == 0x1p127f);
  CHECK((wide)OPAQUE(-0x1p100) == -((wide)1 << 100) && (uwide)OPAQUE(0x1p127L) == (uwide)1 << 127);
  CHECK(sum(4, WIDE(1, ~0ul), (wide)1, (wide)-2, WIDE(3, 2)) == WIDE(5, 0));
  CHECK(classify(WIDE(1, 0)) == 1 && classify(-5) == 2 && classify(WIDE(1, 1)) == 3);

  struct __attribute__((packed)) { unsigned a : 3; wide b : 100; unsigned long c : 64; } bits = {5};
  bits.b = -WIDE(0x123, 7);
  bits.c = ~1ul;
  CHECK(bits.a == 5 && (wide)bits.b == -WIDE(0x123, 7) && bits.c == ~1ul);
}
