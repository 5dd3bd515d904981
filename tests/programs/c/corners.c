// Declarations and jumps whose meaning is easy to get slightly wrong.
#include <string.h>

#include "check.h"

#define NOINLINE __attribute__((noinline))
#define IS_ALIGNED(object, boundary) (OPAQUE((unsigned long)&(object)) % (boundary) == 0)

enum narrow { TOP = 1u << 31, REST = ~TOP };
enum wide { BIT = 1ull << 40, HIGH = ~BIT >> 60 };

static void enumerators_keep_their_sign(void) {
  CHECK(sizeof(enum narrow) == 4 && REST == 0x7fffffff);
  CHECK(HIGH == 15);
}

static void(__attribute__((noreturn)) * quitter(void))(int) { return exit; }

typedef char line[8] __attribute__((aligned(256)));
extern char redeclared[8];
char before = 1;
line redeclared = {1};
__attribute__((section("tables"))) char small = 1;
__attribute__((section("tables"))) int large[4] = {1};

static void alignments(void) {
  line local, *pointer = &local;
  CHECK(IS_ALIGNED(redeclared, 256) && IS_ALIGNED(large, 16));
  CHECK(__alignof__(*pointer) == 256);
}

NOINLINE static void step_rows(void *cursor, int n) {
  (*(int(**)[n])cursor)++;
  *(int(**)[n])cursor += 2;
}

union halves {
  long whole;
  struct { int low, high; };
};
union halves replaced[3] = {[0 ... 2].whole = -1, [0].low = 1};
union halves kept[3] = {[0].high = 7, [2].whole = -1, [0 ... 2].low = 1};

static void unions_in_ranges(void) {
  union halves local[3] = {[0].whole = -1, [0 ... 2].low = 1};
  CHECK(replaced[0].high == 0 && replaced[1].high == -1 && local[0].high == 0);
  CHECK(kept[0].high == 7 && kept[2].high == 0);
}

static char order[3];
static void second(void);
void (*mentioned_first(void))(void) { return second; }
__attribute__((constructor)) static void first(void) { strcat(order, "1"); }
__attribute__((constructor)) static void second(void) { strcat(order, "2"); }

static _Complex double by_zero = (1.0 + 1.0i) / (0.0 + 0.0i);
static _Complex double by_infinity = (1.0 + 1.0i) / __builtin_complex(__builtin_inf(), 0.0);

inline __attribute__((always_inline)) int inline_only(int x);
inline __attribute__((always_inline)) int external(int x);
static int calls_early(void) { return inline_only(1) + external(10); }
inline __attribute__((always_inline)) int inline_only(int x) { return x + 1; }
int external(int x) { return x + 10; }

// Each block has a table of its own, so no jump enters one from outside.
#define PICK(which, a, b)                 \
  ({                                      \
    __label__ one, other, done;           \
    int picked = a;                       \
    goto *(which ? &&other : &&one);      \
  other:                                  \
    picked = b;                           \
    goto done;                            \
  one:                                    \
  done:                                   \
    picked;                               \
  })

NOINLINE static int jumps_in_regions(int n, int which) {
  static void *table[] = {&&with_array, &&without};
  goto *table[which];
with_array: {
  int array[n];
  array[n - 1] = n;
  goto *OPAQUE(&&inside);
inside:
  return array[n - 1] + OPAQUE(100) * PICK(which, 1, 2);
}
without:
  return OPAQUE(1000) + PICK(which, 3, 4);
}

int main(int count, char **words) {
  static int unevaluated = _Generic((int){count}, int: sizeof(__typeof__((int[]){count, count})));
  int rows[4][5], (*cursor)[5] = rows;
  enumerators_keep_their_sign();
  alignments();
  unions_in_ranges();
  step_rows(&cursor, OPAQUE(5));
  CHECK(cursor == rows + 3);
  CHECK(strcmp(order, "12") == 0);
  CHECK(__builtin_isinf(__real__ by_zero) && by_infinity == 0);
  CHECK(calls_early() == 22 && (*inline_only)(2) == 3);
  CHECK(jumps_in_regions(OPAQUE(3), OPAQUE(0)) == 103);
  CHECK(jumps_in_regions(OPAQUE(3), OPAQUE(1)) == 1004);
  CHECK(unevaluated == 8);
  quitter()(0);
  return 1;
}
