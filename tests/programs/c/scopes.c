/* Variable-length arrays and cleanups, with every way of leaving their scopes. */
#include <alloca.h>
#include <stdint.h>
#include <string.h>

#include "check.h"

static char trace[16];
static void note(char* letter) { strncat(trace, letter, 1); *letter = '!'; }
#define NOTED(name) __attribute__((cleanup(note))) char name = #name[0]

static char leave(int how) {
  trace[0] = 0;
  NOTED(a);
  for (int i = 0; i < 2; ++i) {
    NOTED(b);
    if (how == 0) continue;
    NOTED(c);
    if (how == 1) break;
    if (how == 2) goto out;
    if (how == 3) return c;
    ({ NOTED(d); if (how == 4) goto out; });
  }
out:
  return a;
}

static long corner(int rows, int columns, long table[rows][columns]) {
  columns = 0;
  CHECK(sizeof *table == 5 * sizeof(long) && &table[2] - table == 2);
  return table[rows - 1][4];
}

/* Each round would use a megabyte more of stack if its array were not freed. */
static void repeat(int size) {
  int round = 0;
again:
  for (int i = 0; i < 2; ++i) {
    volatile char outer[size];
    outer[0] = 1;
    if (i == 0) continue;
  }
  volatile char array[size];
  array[size - 1] = 1;
  if (++round < 100) goto again;
}

int main(void) {
  const char* traces[] = {"bba", "cba", "cba", "cba", "dcba", "dcbdcba"};
  for (int how = 0; how < 6; ++how) {
    CHECK(leave(how) == (how == 3 ? 'c' : 'a') && strcmp(trace, traces[how]) == 0);
  }

  int n = OPAQUE(3);
  typedef long Row[n + 2];
  n = 4;
  Row table[n], *row = table;
  table[3][4] = 34;
  CHECK(sizeof table == 20 * sizeof(long) && corner(4, 5, table) == 34 && (*(row += 3))[4] == 34);
  CHECK(sizeof(char[n++]) == 4 && n == 5 && sizeof *row-- == sizeof(Row) && row == table + 2);
  CHECK(sizeof *(char(*)[n][2])table == 10 && _Alignof(char[n++]) == 1 && n == 5);
  _Alignas(256) char aligned[n];
  CHECK((uintptr_t)aligned % 256 == 0);
  repeat(OPAQUE(1 << 20));

  char* kept[3];
  for (int i = 0; i < 3; ++i) strcpy(kept[i] = alloca(n), i == 1 ? "odd" : "even");
  CHECK(strcmp(kept[1], "odd") == 0 && strcmp(kept[0], kept[2]) == 0);
}
