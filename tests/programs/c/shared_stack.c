/* Variables that are never in use together share their memory, and no others do. */
#include <stdint.h>
#include <string.h>

#include "check.h"

#define NEVER __attribute__((noinline))
#define ALWAYS static inline __attribute__((always_inline))
enum { kSize = 1000 };

static uintptr_t lowest = UINTPTR_MAX, highest;
NEVER static void fill(char* bytes, int value) {
  memset(bytes, value, kSize);
  if ((uintptr_t)bytes < lowest) lowest = (uintptr_t)bytes;
  if ((uintptr_t)bytes > highest) highest = (uintptr_t)bytes;
}
NEVER static void expect(const char* bytes, int value) {
  for (int i = 0; i < kSize; i++) CHECK(bytes[i] == value);
}
/* How many arrays the memory has held side by side. */
static int places(void) {
  int count = (highest - lowest) / kSize + 1;
  lowest = UINTPTR_MAX, highest = 0;
  return count;
}
#define USE(value, ...) \
  { char bytes[kSize]; fill(bytes, value); __VA_ARGS__; expect(bytes, value); }

NEVER static void blocks(void) {
  for (int i = 0; i < 4; i++) {
    switch (i) {
      case 0: USE(1) break;
      case 1: USE(2) break;
      default: USE(3) (USE(4));
    }
  }
}
NEVER static void nested(void) { USE(1, USE(2) USE(3)) USE(4, USE(5)) }

ALWAYS void leaf(int value) USE(value)
ALWAYS void middle(int value) USE(value, leaf(value + 1); leaf(value + 2))
NEVER static void inlined(void) { leaf(1), leaf(2), leaf(3); }
NEVER static void inlined_in_scopes(void) { USE(1, middle(2)) USE(5, middle(6); leaf(9)) }
ALWAYS void around(void (*inner)(int)) USE(7, inner(8))
NEVER static void called_back(void) { around(leaf), around(middle); }

NEVER static void jumps(void) {
  USE(1)
  goto inside;
  {
    char late[kSize];
  inside:
    fill(late, 2);
    USE(3)
    expect(late, 2);
  }
}

/* A copy is not read from its original once that has given way. */
struct block {
  long words[20];
};
NEVER static void set(struct block* block, long value) { block->words[3] = value; }
NEVER static long copies(int i) {
  struct block copy;
  {
    struct block first;
    for (int k = 0; k < 20; k++) first.words[k] = k;
    first.words[i] = 5;
    copy = first;
  }
  volatile long seen;
  {
    struct block second;
    second.words[i] = 6;
    seen = second.words[3];
  }
  return copy.words[3] * 10 + seen;
}
NEVER static long results(void) {
  struct block a = ({ struct block x; set(&x, 1); x; }), b = ({ struct block y; set(&y, 2); y; });
  return a.words[3] * 10 + b.words[3];
}

int main(void) {
  CHECK((blocks(), places() == 1));
  CHECK((nested(), places() == 2));
  CHECK((inlined(), places() == 1));
  CHECK((inlined_in_scopes(), places() == 3));
  CHECK((jumps(), places() == 2));
  called_back();
  CHECK(copies(OPAQUE(3)) == 56 && results() == 12);
}
