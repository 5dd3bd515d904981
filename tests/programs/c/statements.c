/* Jumps into and out of statements, unreachable code, and GNU's statements and labels. */
#include "check.h"

void never_defined(void);

static int duff(int count) {
  int steps = 0, rounds = (count + 2) / 3;
  switch (count % 3) {
    int skipped;
    case 0: do { ++steps;
    case 2: skipped = 1; steps += skipped;
    case 1: ++steps;
    } while (--rounds > 0);
  }
  return steps;
}

static int ranges(unsigned long x) {
  switch (x) {
    case '0' ... '9': return 1;
    case 1000 ... 1ul << 40: return 2;
    default: [[fallthrough]];
    case 3: return 0;
    case -1ul: return 3;
  }
}

static int into_dead_code(int where) {
  if (where == 1) goto in_if;
  if (where == 2) goto in_loop;
  if (0) {
    never_defined();
  in_if:
    return 10;
  } else if (sizeof(int) == 4 || (never_defined(), 0)) {
    return 0;
  }
  for (; 0; where += 5) {
  in_loop:
    int doubled = where * 2;
    where = doubled;
  }
  return where;
}

static int relative_labels(int which) {
  static const int offsets[] = {&&first - &&first, &&second - &&first};
  goto *(&&first + offsets[which]);
first:
  return 1;
second:
  return 2;
}

#define FIND(text, wanted) ({ \
    __label__ found; \
    int at = 0; \
    for (; text[at]; ++at) if (text[at] == wanted) goto found; \
    at = -1; \
  found: at; })

static int calls;
static int next(void) { return ++calls; }

int main(void) {
  for (int count = 1; count < 8; ++count) CHECK(duff(count) == count);
  CHECK(ranges('5') == 1 && ranges(1ul << 40) == 2 && ranges(999) == 0 && ranges(-1ul) == 3);
  CHECK(into_dead_code(0) == 0 && into_dead_code(1) == 10 && into_dead_code(2) == 9);
  CHECK(relative_labels(0) == 1 && relative_labels(1) == 2);
  CHECK(FIND("abc", 'c') == 2 && FIND("abc", 'x') == -1);
  CHECK((next() ?: 7) == 1 && calls == 1 && (calls - 1 ?: 7) == 7);

  int total = 0;
  for (int i = 0; i < 9; ++i) total += 100 * i + ({ if (i == 1) continue; if (i == 3) break; 1; });
  CHECK(total == 202);
  switch (2) {
    case 1: total = 1;
    case 2: do { if (total) continue; total = 0; } while (0);
  }
  CHECK(total == 202 && (total && ({ goto done; 0; })));
  return 1;
done:
}
