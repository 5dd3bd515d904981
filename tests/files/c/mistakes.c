// Each marked line gets the warning that it names, and no other line gets any.
// RUN: grep -noP '/\* \K[a-z-]+(?= \*/$)' %s > expected
// RUN: %minicc -Wall -Wextra -Wshadow -Wformat=2 -fsyntax-only %s 2>&1 \
// RUN:   | sed -nE 's/^[^ ]*mistakes.c:([0-9]+):.* warning: .*\[-W(.*)\]$/\1:\2/p' | sort -nu | diff expected -
// RUN: names() { %minicc -fsyntax-only "$@" %s 2>&1 | grep -oP '\[-W\K[a-z=-]+' | sort -u | xargs; }; \
// RUN:   test "$(names)" = 'deprecated-declarations div-by-zero int-to-pointer-cast overflow pointer-to-int-cast return-local-addr shift-count-negative shift-count-overflow sizeof-array-argument unused-result' \
// RUN:   && [[ $(names -Wno-sign-compare -Wextra) != *sign-compare* && $(names -Wall) != *unused-parameter* ]] \
// RUN:   && [[ $(names -Wall -Wno-unused -Wunused-label) =~ unused-label\ unused-result$ ]] \
// RUN:   && [[ $(names -Wswitch-enum -Wvla) == *switch-enum*vla ]]
// RUN: not %minicc -fsyntax-only -Werror=unused %s 2>&1 | grep -c 'error: .*unused-variable' | grep -x 3
#include <assert.h>
#include <libintl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum suit { HEARTS, SPADES, CLUBS };
int use(long), *fill(int *), table[4];
__attribute__((format(printf, 2, 3))) void say(int, const char *, ...);
__attribute__((format_arg(1))) const char *translate(const char *);
[[nodiscard]] int checked(void);
__attribute__((warn_unused_result, nonnull(1))) int open_it(const char *, int *);
__attribute__((deprecated)) int old(void);

static int idle; /* unused-variable */
static const int limit = 3; /* unused-const-variable */
static void helper(void) {} /* unused-function */
static inline void inlined(void) {}
[[maybe_unused]] static void spare(void) {}
static void target(void) {}
void other(void) __attribute__((alias("target")));

void formats(const char *text, long n, size_t size, short *small, float real) {
  printf("%d", n); /* format */
  printf("%s %s", text); /* format */
  printf("%lld", n); /* format */
  printf("%*s", size, text); /* format */
  say(1, translate("%s"), n); /* format */
  printf("%y"); /* format */
  sscanf(text, "%d", small); /* format */
  sscanf(text, "%lf", &real); /* format */
  printf("done", n); /* format-extra-args */
  say(1, ""); /* format-zero-length */
  fprintf(stderr, text); /* format-security */
  printf("%-5.*s %% %zu %#lx %hhd %c %p %g %m", 2, text, size, n, *small, *text, (void *)small, real);
  printf(gettext("plain")), printf(n ? "a" : "b"), printf("%2$s %1$ld", n, text);
  printf(text, n); /* format-nonliteral */
  sscanf(text, "%*d %hd %f %*[]a-z] %zn", small, &real, &size);
}

int variables(int used, int ignored) { /* unused-parameter */
  int never; /* unused-variable */
  static int still; /* unused-variable */
  int written; /* unused-but-set-variable */
  int measured, voided, marked __attribute__((unused));
  written = 1;
  (void)voided;
nowhere: /* unused-label */
  for (int used = 0; used < 2; used++) use(used); /* shadow */
  int table = used, index = 0; /* shadow */
  return table + index + sizeof measured;
}

int uninitialized(int n) {
  int a, b, c, d, e, f, sum, last, jumped;
  use(a); /* uninitialized */
  if (n) b = 1;
  use(b); /* maybe-uninitialized */
  if (n) c = 1; else c = 2;
  if (n > 1) d = 1; else abort();
  fill(&e);
  if (n) f = 1;
  if (n) use(f);
  for (int i = 0; i < n; i++) {
    sum += i; /* uninitialized */
    if (i) use(last);
    last = i;
  }
  goto set;
back:
  return c + d + e + jumped;
set:
  jumped = 1;
  goto back;
}

void values(int x, int y, int *p) {
  x == 1; /* unused-value */
  *p++; /* unused-value */
  use((x, y)); /* unused-value */
  checked(); /* unused-result */
  open_it("a", p); /* unused-result */
  use(open_it(NULL, NULL)); /* nonnull */
  old(); /* deprecated-declarations */
  (void)checked(), (void)x, x && use(y), use(({ x + 1; }));
  assert(p);
}

void operators(int x, int y, unsigned u, unsigned char byte, char letter, const char *text) {
  if (x = y) use(1); /* parentheses */
  use(x & y == 2); /* parentheses */
  use(x && y || u); /* parentheses */
  use(x << y + 1); /* parentheses */
  use(x < y < 3); /* parentheses */
  use(!x == y); /* logical-not-parentheses */
  use(x < u); /* sign-compare */
  use(u >= 0); /* type-limits */
  use(x == x); /* tautological-compare */
  use(text == "a"); /* address */
  if (use) use(1); /* address */
  use(x / 0); /* div-by-zero */
  use(x << 32); /* shift-count-overflow */
  use(x >> -1); /* shift-count-negative */
  use(table[4]); /* array-bounds */
  use(table[letter]); /* char-subscripts */
  use((int)text); /* pointer-to-int-cast */
  fill((int *)x); /* int-to-pointer-cast */
  fill(&u); /* pointer-sign */
  byte = 300; /* overflow */
  x = x++; /* sequence-point */
  if ((x = y)) use((x & y) == 2 || (x && y) || !x == !y);
  use(byte < u), use((unsigned)x < u), use((x & 7) < u), use(x == 3u), use(x < y), fill(&table[4]);
  use(sizeof(int) == 8 ? x << 32 : __builtin_add_overflow_p(x, u, x)), byte = -1, letter = 0xff;
}

int *sizes(int array[8], int *pointer, int n) {
  int local[n];
  memset(pointer, 0, sizeof pointer); /* sizeof-pointer-memaccess */
  use(sizeof array); /* sizeof-array-argument */
  memset(pointer, 0, sizeof *pointer);
  return local; /* return-local-addr */
}

#define CASES(n) case n: x++; /* fall through */ case n + 1:

void statements(enum suit suit, int x) {
  switch (suit) { case HEARTS: case SPADES: break; } /* switch */
  switch (suit) { case HEARTS: default: break; }
  switch ((int)suit) { case HEARTS: break; }
  switch (x) {
    case 0: x++; /* implicit-fallthrough */
    case 1: x++;  // falls through
    case 2: x++; __attribute__((fallthrough));
    case 3: if (x) return; else abort();
    CASES(5) x++;
    break;
    case 4: x++;
    default: break;
  }
  if (x); /* empty-body */
  if (x) if (suit) use(1); else use(2); /* dangling-else */
  if (x) /* misleading-indentation */
    use(1);
    use(2);
}

#define QUIETLY(code) _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wsign-compare\"") \
  code _Pragma("GCC diagnostic pop")

void pragmas(int x, unsigned u) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"
  use(x < u);
#pragma GCC diagnostic pop
  use(x < u); /* sign-compare */
  QUIETLY(use(x < u);)
}

#line 500
void generated(int x) {
  if (x)
    use(1);
    use(2);
}
