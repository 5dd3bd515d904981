// One narrow value that is read at several widths and signs, and divisions that share operands.
#include <stdlib.h>

#define NOINLINE __attribute__((noinline))
#define CHECK(condition) ((condition) ? (void)0 : exit(__LINE__))

static long seen[5];

static NOINLINE void byte(const signed char *p) {
  signed char c = *p;
  seen[0] = (unsigned char)c;
  seen[1] = c;
  seen[2] = (unsigned)c;
  seen[3] = (unsigned short)c;
}

static NOINLINE void word(const int *p, int addend) {
  int loaded = *p, sum = loaded + addend;
  seen[0] = loaded;
  seen[1] = (unsigned)loaded;
  seen[2] = (unsigned)sum;
  seen[3] = sum;
  seen[4] = (unsigned char)sum;
}

static NOINLINE unsigned long low_half(unsigned long x) { return (unsigned)x; }
static NOINLINE long both(long a, long b) { return a % b * 1000 + a / b; }
static NOINLINE long thrice(int a, int b) { return a / b + a % b * 100 + (unsigned)a / b * 2L; }

int main(void) {
  byte(&(signed char){-2});
  CHECK(seen[0] == 254 && seen[1] == -2 && seen[2] == 0xfffffffe && seen[3] == 0xfffe);
  word(&(int){-5}, 2);
  CHECK(seen[0] == -5 && seen[1] == 0xfffffffb && seen[2] == 0xfffffffd && seen[3] == -3);
  CHECK(seen[4] == 253);
  CHECK(low_half(-1) == 0xffffffff);
  CHECK(both(-47, 5) == -2009);
  CHECK(thrice(-47, 5) == -209 + 858993449 * 2L);
  return 0;
}
