// gcc and clang give none either.
// RUN: %minicc -Wall -Wextra -Werror -c %s
typedef void (*Fatal)(void) __attribute__((noreturn));
extern Fatal fatal;
struct Methods { __attribute__((noreturn)) void (*die)(int); };

int through_typedef(int x) { if (x) return 1; fatal(); }
int through_member(struct Methods *m, int x) { int r; if (x) r = 1; else m->die(1); return r; }

static const int yes = 1;
int static_constant(int x) { if (yes) return x; }
int local_constant(int x) { const int forever = 1; while (forever) if (x++ > 9) return x; }
int always_set(int x) { const int always = 1; int r; if (always) r = x; return r; }

typedef int __attribute__((unused)) Spare;
struct __attribute__((unused)) Guard { int x; };
void unused_types(void) { Spare spare; struct Guard guard; }
