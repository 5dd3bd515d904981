// What a loop would do beyond its real end must not count.
// FLAGS: -lm
#include <fenv.h>
#include <limits.h>
#include <math.h>

// The test passes for every i, but the loop leaves by `break` long before i could overflow.
__attribute__((noipa)) static char *end_of(char *p, int i, int n) {
  do {
    if (!*p) break;
    p++;
  } while (i++ <= n);
  return p;
}

// `b[i + 2]` allows only two lanes. No a[i] is 0, and the spare lanes must not compare f and g.
__attribute__((noipa)) static void two_lanes(int *restrict b, int *restrict a, float f, float g, int n) {
  for (int i = 0; i < n; i++) {
    int x = b[i] + (a[i] ^ 5) + (b[i] >> 2) + (a[i] << 3) + (b[i] & 77) - (a[i] >> 7) + (b[i] >> 9);
    if (a[i] == 0 && f < g) x += 7;
    b[i + 2] = x & 255;
  }
}

int main(void) {
  char text[] = "hello";
  if (end_of(text, INT_MIN, INT_MAX) != text + 5) return 1;
  static int a[102], b[102];
  for (int i = 0; i < 102; i++) a[i] = 1;
  feclearexcept(FE_ALL_EXCEPT);
  two_lanes(b, a, NAN, 1, 100);
  return fetestexcept(FE_INVALID) != 0;
}
