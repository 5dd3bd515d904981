// Division by each kind of constant, against the machine's division.
#include <stdint.h>
#include <stdlib.h>

#define CHECK(type, divisor)                                              \
  do {                                                                    \
    volatile type opaque = (type)(divisor);                               \
    type x = (type)bits, multiple = x - x % opaque;                       \
    type below = (type)((uint64_t)multiple - 1);                          \
    if (x / (type)(divisor) != x / opaque) exit(__LINE__);                \
    if (x % (type)(divisor) != x % opaque) exit(__LINE__);                \
    if (multiple / (type)(divisor) != multiple / opaque) exit(__LINE__);  \
    if (below / (type)(divisor) != below / opaque) exit(__LINE__);        \
  } while (0)
#define CHECK_32(divisor) CHECK(int32_t, divisor); CHECK(uint32_t, divisor)
#define CHECK_ALL(divisor) CHECK_32(divisor); CHECK(int64_t, divisor); CHECK(uint64_t, divisor)

static void check(uint64_t bits) {
  CHECK_ALL(2);
  CHECK_ALL(3);
  CHECK_ALL(7);
  CHECK_ALL(10);
  CHECK_ALL(14);
  CHECK_ALL(15);
  CHECK_ALL(641);
  CHECK_ALL(4096);
  CHECK_ALL(1000000007);
  CHECK_ALL(-2);
  CHECK_ALL(-7);
  CHECK_ALL(INT32_MAX);
  CHECK_ALL(INT32_MIN);
  CHECK(int64_t, INT64_MAX);
  CHECK(int64_t, INT64_MIN);
  CHECK(uint64_t, INT64_MAX);
  CHECK(uint64_t, 0x100000001);
  CHECK(uint8_t, 7);
  CHECK(int16_t, 100);
}

int main(void) {
  uint64_t state = 1;
  for (int shift = 0; shift < 64; shift++) {
    for (int step = -2; step <= 2; step++) check((1ULL << shift) + step), check(-(1ULL << shift) + step);
    for (int i = 0; i < 20; i++) check((state = state * 6364136223846793005 + 1) >> shift);
  }
  return 0;
}
