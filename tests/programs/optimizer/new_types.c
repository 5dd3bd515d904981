// A store gives allocated memory a new type (C17 6.5p6), so no access may move down past it.
#include <stdlib.h>

__attribute__((noipa)) static void store_around(int *p, float *q) {
  p[0] = 1;
  *q = 2.0f;
  p[1] = 2, p[2] = 3, p[3] = 4;
}

__attribute__((noipa)) static void load_around(long *restrict out, long *p, double *q) {
  long a = p[0];
  *q = 2.0;
  long b = p[1];
  out[0] = (a + 1) ^ 8, out[1] = (b + 1) ^ 8;
}

int main(void) {
  void *memory = malloc(16);
  store_around(memory, memory);
  if (*(float *)memory != 2.0f) return 1;
  long *words = memory, out[2];
  words[0] = 1, words[1] = 2;
  load_around(out, words, memory);
  free(memory);
  return out[0] != 10;
}
