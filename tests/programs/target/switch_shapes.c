// Each shape of switch gives, for every input near a case, what a chain of ifs gives.
#include <limits.h>

#define CASE(value, result) case value: return result;
#define IF(value, result) if (x == (value)) return result;
#define VALUE(value, result) value,
#define CHECK(name, type, expression, cases)                                 \
  static __attribute__((noinline)) int name##_switch(type y) {               \
    switch (expression) { cases(CASE) }                                      \
    return -1;                                                               \
  }                                                                          \
  static int name##_ifs(type y) {                                            \
    __typeof__(+(expression)) x = expression;                                \
    cases(IF) return -1;                                                     \
  }                                                                          \
  static int name(void) {                                                    \
    static const unsigned long long near[] = {cases(VALUE) 0, 1ULL << 32};   \
    for (unsigned i = 0; i < sizeof near / sizeof *near; i++)                \
      for (int step = -70; step <= 70; step++)                               \
        if (name##_switch(near[i] + step) != name##_ifs(near[i] + step))     \
          return 1;                                                          \
    return 0;                                                                \
  }

#define DENSE(X) X(2, 1) X(3, 2) X(4, 3) X(6, 4) X(7, 5) X(9, 6)
#define NEGATIVE(X) X(-103, 1) X(-102, 2) X(-100, 3) X(-99, 4) X(-97, 5) X(-96, 6)
#define BITS(X) X(9, 1) X(13, 1) X(32, 1) X(40, 2) X(44, 2) X(63, 2)
#define HIGH_BITS(X) X(100, 1) X(102, 1) X(131, 1) X(163, 1)
#define RUNS(X) X(10, 1) X(11, 1) X(12, 1) X(500, 2) X(501, 2)
#define ENDS(X) X(INT_MIN, 1) X(INT_MIN + 1, 2) X(INT_MAX, 3) X(INT_MAX - 1, 3) DENSE(X)
#define WRAPPING(X) X(UINT_MAX, 1) X(UINT_MAX - 1, 2) X(0, 7) X(1, 8) X(0x80000000, 9) DENSE(X)
#define WIDE(X) X(LONG_MIN, 1) X(LONG_MAX, 2) X(1L << 32, 3) X((1L << 32) + 1, 3) DENSE(X) NEGATIVE(X)
#define SPARSE(X) X(1, 1) X(100, 2) X(1000, 3) X(5000, 4) X(9000, 5) X(14000, 6) X(20000, 7)

CHECK(dense, int, y, DENSE)
CHECK(negative, signed char, y, NEGATIVE)
CHECK(bits, int, y, BITS)
CHECK(high_bits, long, y, HIGH_BITS)
CHECK(runs, short, y, RUNS)
CHECK(ends, int, y, ENDS)
CHECK(wrapping, unsigned, y, WRAPPING)
CHECK(wide, long, y, WIDE)
CHECK(sparse, int, y, SPARSE)
CHECK(masked, unsigned, y & 7, DENSE)
CHECK(byte, unsigned char, y, BITS)

int main(void) {
  return dense() || negative() || bits() || high_bits() || runs() || ends() || wrapping() ||
         wide() || sparse() || masked() || byte();
}
