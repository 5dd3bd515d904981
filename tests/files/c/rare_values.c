// RUN: for level in -O0 -O2; do %minicc -std=gnu23 $level -frounding-math -fsanitize=undefined \
// RUN:   -fno-sanitize-recover --verify-each %s -lm -o %t && %t || exit 1; done
#include <fenv.h>
#include <limits.h>
#include <stdatomic.h>
#include <stddef.h>

enum { kLargest = INT_MAX, kBeyond };
constexpr struct { unsigned low : 3; int high : 5; } fields = {5, -2};
static_assert(kBeyond == 1L + INT_MAX && fields.low + fields.high == 3 && sizeof(atomic_char8_t) == 1);

typedef float Pair __attribute__((vector_size(8)));
typedef unsigned char Bytes __attribute__((vector_size(16)));
__attribute__((noipa)) static Pair add_twice(Pair a) { return a + 3e38f + 3e38f; }

int main(int one, char **) {
  int matrix[3][4], *end = matrix[2 + one];
  nullptr_t null = nullptr;
  if ((one ? end : null) - 12 != matrix[0]) return 1;

  struct { unsigned bits : 31; } counter = {INT_MAX};
  counter.bits++;
  if (counter.bits != 0) return 2;

  Bytes bytes = {1};
  if ((bytes + (one & 15))[0] != 2) return 3;

  feclearexcept(FE_ALL_EXCEPT);
  volatile Pair sum = add_twice((Pair){-3e38f, -3e38f});
  if (fetestexcept(FE_OVERFLOW)) return 4;

  fesetround(FE_UPWARD);
  volatile _Float16 half = (_Float16)2049;
  return half != 2050;
}
