// Once their function is inlined, comparisons of constant text fold, so `undefined` is not needed.
// RUN: %minicc -O1 --run %s
#include <string.h>

int undefined(void);

static inline __attribute__((always_inline)) int rank(const char *name) {
  if (!strcmp(name, "one")) return 1;
  if (!strncmp(name, "twofold", 3)) return 2;
  if (!memcmp(name, "a\0b", 3)) return 3;
  return strcmp(name, "z") > 0 && strlen(name) == 1 ? 4 : undefined();
}

int main(void) { return rank("one") + rank("two") + rank("a\0b") + rank("\377") != 10; }
