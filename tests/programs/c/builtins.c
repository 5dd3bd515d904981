/* The integer builtins, both folded and at run time, and those about types and constants. */
#include <limits.h>
#include <stddef.h>
#include <string.h>

#include "check.h"

#define BOTH(function, x, expected) CHECK(function(x) == (expected) && function(OPAQUE(x)) == (expected))

/* Every pair of edge values, against arithmetic that is wide enough to be exact. */
#define OVERFLOW(name, op, A, B, R) \
  for (size_t i = 0; i < kEdgeCount; ++i) { \
    for (size_t j = 0; j < kEdgeCount; ++j) { \
      R result; \
      __int128 exact = (unsigned __int128)(A)kEdges[i] op (B)kEdges[j]; \
      CHECK(name((A)kEdges[i], (B)kEdges[j], &result) == (exact != (R)exact) && result == (R)exact); \
    } \
  }
#define OVERFLOWS(A, B, R) \
  OVERFLOW(__builtin_add_overflow, +, A, B, R) \
  OVERFLOW(__builtin_sub_overflow, -, A, B, R) \
  OVERFLOW(__builtin_mul_overflow, *, A, B, R)

static const long kEdges[] = {0, 1, -1, 2, 127, -128, 255, INT_MAX, INT_MIN, 1l << 32, LONG_MAX, LONG_MIN};
enum { kEdgeCount = sizeof kEdges / sizeof *kEdges };

struct nested { int a; struct { char b[3]; short c[4]; } inner[2]; };

int main(int count, char** arguments) {
  BOTH(__builtin_clz, 1u << 20, 11), BOTH(__builtin_clzl, 1ul, 63), BOTH(__builtin_ctzll, 1ull << 40, 40);
  BOTH(__builtin_popcount, -1, 32), BOTH(__builtin_parityl, 7ul << 40, 1);
  BOTH(__builtin_ffs, 0, 0), BOTH(__builtin_ffsl, 1l << 35, 36);
  BOTH(__builtin_clrsb, -1, 31), BOTH(__builtin_clrsbl, 5l, 60), BOTH(labs, -5l, 5);
  BOTH(__builtin_bswap16, 0x1280, 0x8012), BOTH(__builtin_bswap32, 0x01020380, 0x80030201);
  BOTH(__builtin_bswap64, 0x0102030405060708, 0x0807060504030201);

  OVERFLOWS(int, int, int) OVERFLOWS(unsigned, unsigned, unsigned) OVERFLOWS(long, long, long)
  OVERFLOWS(unsigned long, unsigned long, unsigned long) OVERFLOWS(int, unsigned, signed char)
  OVERFLOWS(long, unsigned long, long) OVERFLOWS(int, long, unsigned long)
  __int128 wide, lowest = (unsigned __int128)1 << 127;
  CHECK(__builtin_mul_overflow(OPAQUE((__int128)-1), lowest, &wide));
  CHECK(!__builtin_mul_overflow(OPAQUE((__int128)-2), -(lowest / 2), &wide) && wide == lowest);
  unsigned sum;
  CHECK(!__builtin_sadd_overflow(OPAQUE(-1), 0, (void*)&sum) && sum == UINT_MAX);
  _Static_assert(__builtin_add_overflow_p(INT_MAX, 1, 0) && !__builtin_mul_overflow_p(5, 5, 0), "");

  CHECK(__builtin_constant_p(3 * 4) && !__builtin_constant_p(count) && __builtin_expect(count, 0) == 1);
  CHECK(__builtin_types_compatible_p(const int, int) && !__builtin_types_compatible_p(long, long long));
  CHECK(HAS_TYPE(__builtin_choose_expr(0, 1, 2.0f), float));
  CHECK(offsetof(struct nested, inner[1].c[2]) == 24 && offsetof(struct nested, inner[count]) == 16);
  CHECK(__builtin_LINE() == __LINE__ && strcmp(__func__, "main") == 0);
  CHECK(strlen("ab\0c") == 2 && strlen(&"abc"[1]) == 2 && strcmp("a\377", "ab") > 0);

  char text[] = "abcdefghij";
  CHECK(memmove(text + 1, text, 8) == text + 1 && memcpy(text, "xyz", 3) == text);
  CHECK(memset(text + 8, '-', 2) == text + 8 && strcmp(text, "xyzcdefg--") == 0);
  CHECK(__builtin_frame_address(0) != 0 && __builtin_return_address(0) != 0 && arguments);
}
