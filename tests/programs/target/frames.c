// Frames that are large, over-aligned, growing, or set up on one path only.
#include <alloca.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define CHECK(condition) ((condition) ? (void)0 : exit(__LINE__))

struct wide { _Alignas(64) long first; long rest[7]; };

static void *volatile escaped;
static NOINLINE int is_aligned(void *p, uintptr_t alignment) {
  escaped = p;
  return (uintptr_t)escaped % alignment == 0;
}

static NOINLINE long nine(long a, long b, long c, long d, long e, long f, long g, long h, long i) {
  _Alignas(16) char probe[16];
  CHECK(is_aligned(probe, 16));
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
}

static NOINLINE long large(int n) {
  char buffer[3 * 4096 + 40];
  memset(buffer, n, sizeof buffer);
  escaped = buffer;
  return nine(buffer[0], 0, 0, 0, 0, 0, 0, 0, buffer[sizeof buffer - 1]);
}

static NOINLINE long realigned(long a, long b, long c, long d, long e, long f, long g) {
  _Alignas(256) long local = a + b + c + d + e + f;
  CHECK(is_aligned(&local, 256));
  return local + g;
}

static NOINLINE long by_value(int pad, struct wide w) {
  CHECK(is_aligned(&w, 64));
  return pad + w.first + w.rest[6];
}

static NOINLINE long growing(int n) {
  _Alignas(128) long local = n;
  char *first = alloca(n);
  memset(first, 1, n);
  long sum = nine(1, 1, 1, 1, 1, 1, 1, 1, 1);
  char *second = alloca(n + 5000);
  memset(second, 2, n + 5000);
  sum += by_value(1, (struct wide){2, {[6] = 3}});
  CHECK(is_aligned(&local, 128) && is_aligned(first, 16) && is_aligned(second, 16));
  return sum + local + first[0] + first[n - 1] + second[0] + second[n + 4999];
}

static NOINLINE long early_exit(long n, long m) {
  if (n < 2) return m;
  for (long i = 0; i < n; i++) {
    if (nine(i, 0, 0, 0, 0, 0, 0, 0, 0) == m) return i + n;
  }
  return early_exit(n - 1, m) + 1;
}

int main(void) {
  CHECK(large(3) == 30);
  CHECK(realigned(1, 2, 3, 4, 5, 6, 7) == 28);
  for (int n = 1; n < 40; n++) CHECK(growing(n) == 45 + 6 + n + 6);
  CHECK(early_exit(1, 9) == 9 && early_exit(5, 3) == 8 && early_exit(4, 9) == 12);
  return 0;
}
