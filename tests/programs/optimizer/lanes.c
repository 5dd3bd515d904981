// Loops that become vectors give what the same loops give when nothing about them is constant.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 256 };
static uint32_t seed = 1;

// The ends of each type's range and their neighbours, and then random bits.
static void fill(void *array, int size) {
  for (int i = 0; i < N; i++) {
    seed = seed * 1664525 + 1013904223;
    uint64_t bits = i < 32 ? ((uint64_t)(i & 1) << (8 * size - 1)) + i / 2 - 8 : seed ^ seed >> 13;
    for (int k = 0; k < size; k++) ((volatile unsigned char *)array)[i * size + k] = bits >> 8 * k;
  }
}

// `formula` computes from `a` and `b`. `k` is a constant in one loop, and is not in the other.
#define SAME(From, To, constant, formula)                                                         \
  do {                                                                                            \
    static From as[N], bs[N];                                                                     \
    static To results[N];                                                                         \
    fill(as, sizeof *as), fill(bs, sizeof *bs);                                                   \
    for (int i = 0; i < N; i++) {                                                                 \
      const From a = as[i], b = bs[i];                                                            \
      const int k = constant;                                                                     \
      results[i] = formula;                                                                       \
    }                                                                                             \
    for (int i = 0; i < N; i++) {                                                                 \
      volatile From a = as[i], b = bs[i];                                                         \
      volatile int k = constant;                                                                  \
      if (results[i] != (To)(formula)) printf("%s: %s, %d\n", #From, #formula, constant), exit(1); \
    }                                                                                             \
  } while (0)

#define DIVIDES(T, divisor) SAME(T, T, divisor, a / k); SAME(T, T, divisor, a % k)
#define BY_MANY(T) \
  DIVIDES(T, 2); DIVIDES(T, 3); DIVIDES(T, 7); DIVIDES(T, 16); DIVIDES(T, 1000); DIVIDES(T, 32767)

// A total over a block of constant size.
#define TOTAL(T, count, term)                                       \
  do {                                                              \
    static T as[N], bs[N];                                          \
    fill(as, sizeof *as), fill(bs, sizeof *bs);                     \
    for (int start = 0; start < N - count; start += 5) {            \
      unsigned total = 0, wanted = 0;                               \
      for (int i = 0; i < count; i++) {                             \
        T a = as[start + i] ^ 3, b = bs[start + i];                 \
        total += term;                                              \
      }                                                             \
      for (volatile int i = 0; i < count; i++) {                    \
        T a = as[start + i] ^ 3, b = bs[start + i];                 \
        wanted += term;                                             \
      }                                                             \
      if (total != wanted) printf("%s, %d\n", #term, count), exit(1); \
    }                                                               \
  } while (0)

// A total that is as narrow as what it gathers.
#define NARROW(T, step)                                           \
  do {                                                            \
    static T as[N];                                               \
    fill(as, sizeof *as);                                         \
    for (int count = 0; count < N; count += 7) {                  \
      T total = as[count], wanted = total;                        \
      for (int i = 0; i < count; i++) {                           \
        T r = total, a = as[i];                                   \
        total = step;                                             \
      }                                                           \
      for (volatile int i = 0; i < count; i++) {                  \
        volatile T r = wanted, a = as[i];                         \
        wanted = step;                                            \
      }                                                           \
      if (total != wanted) printf("%s, %d\n", #step, count), exit(1); \
    }                                                             \
  } while (0)
#define NARROW_TOTALS(T)                                                                  \
  NARROW(T, r + a); NARROW(T, a ^ r); NARROW(T, r - a); NARROW(T, a - r); NARROW(T, r + r); \
  NARROW(T, r * (a | 1u)); NARROW(T, r + (a > r)); NARROW(T, a > r ? a : r); NARROW(T, a < r ? a : r)

int main(void) {
  NARROW_TOTALS(uint8_t); NARROW_TOTALS(int8_t); NARROW_TOTALS(uint16_t); NARROW_TOTALS(int16_t);
  BY_MANY(int32_t); BY_MANY(uint32_t); BY_MANY(int16_t); BY_MANY(uint16_t); BY_MANY(int8_t);
  DIVIDES(int32_t, INT32_MAX); DIVIDES(uint32_t, INT32_MAX); DIVIDES(int32_t, 1 << 30);
  DIVIDES(uint16_t, 40000); DIVIDES(int16_t, 40000); DIVIDES(uint16_t, 65535);
  SAME(int16_t, int32_t, 0, a * b);
  SAME(int16_t, int16_t, 15, a * b >> k);
  SAME(int8_t, int32_t, -30000, a * k);
  SAME(uint8_t, float, 3, (float)a * k);
  SAME(int8_t, float, 3, (float)a * k);
  SAME(uint16_t, double, 3, (double)a * k);
  SAME(int16_t, int8_t, 0, (int8_t)(a * 0.003f));
  SAME(uint8_t, uint16_t, 0, (uint16_t)(a * 250.5));
  TOTAL(uint8_t, 8, abs(a - b)); TOTAL(uint8_t, 16, abs(a - b)); TOTAL(uint8_t, 8, a);
  TOTAL(int16_t, 8, a * b); TOTAL(int16_t, 16, a * b); TOTAL(int16_t, 20, a * b);
  return 0;
}
