/* `base + (p - base)` is based on p, whatever it looks like. */
#include "../c/check.h"

__attribute__((noinline)) int plain_base(int* base, int* restrict p) {
  *p = 1;
  base[p - base] = 2;
  return *p;
}
__attribute__((noinline)) int restricted_base(int* restrict base, int* p) {
  *p = 1;
  base[p - base] = 2;
  return *p;
}
__attribute__((noinline)) int both(int* restrict base, int* restrict p) {
  *p = 1;
  base[p - base] = 2;
  return *p;
}

int main(void) {
  int array[4];
  CHECK(plain_base(array, array + 2) == 2);
  CHECK(restricted_base(array, array + 2) == 2);
  CHECK(both(array, array + 2) == 2);
}
