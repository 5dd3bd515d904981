// RUN: for level in -O0 -O1 -O2; do %minicc $level --verify-each %s -o %t; (ulimit -S -s 256; %t); done
// RUN: not %minicc -c -DSUM %s 2>&1 | FileCheck %s --check-prefix=SUM
// RUN: not %minicc -c -DWIDER %s 2>&1 | FileCheck %s --check-prefix=WIDER
// RUN: not %minicc -c -DCLEANUP %s 2>&1 | FileCheck %s --check-prefix=CLEANUP
// RUN: not %minicc -c -DSTACK %s 2>&1 | FileCheck %s --check-prefix=STACK
// RUN: not %minicc -c -DPLACE %s 2>&1 | FileCheck %s --check-prefix=PLACE
#if !__has_attribute(musttail)
#error
#endif
#define JUMP __attribute__((musttail)) return

struct big { long x[5]; };
static int count;

__attribute__((noipa)) static struct big exchange(int n, struct big a, struct big b) {
  if (n) JUMP exchange(n - 1, b, a);
  return a;
}

__attribute__((noipa)) static long double halve(int n, long double x, long double y) {
  if (!n) return x;
  JUMP halve(n - 1, y, x);
}

static void step(int n);
static void (*volatile next)(int) = step;
static void step(int n) {
  switch (n) {
    case 0: return;
    default: count++; [[clang::musttail]] return next(n - 1);
  }
}

int main(void) {
  step(100000);
  struct big one = {{1, 1, 1, 1, 1}}, two = {{2, 2, 2, 2, 2}};
  return count != 100000 || exchange(100001, one, two).x[4] != 2 || halve(100001, 1, 2) != 2;
}

int f(int), seven(int, int, int, int, int, int, int);
void release(int *);
#ifdef SUM
// SUM: :[[@LINE+1]]:{{.*}} error: 'musttail' cannot be obeyed: what is returned is not a call
int g(int x) { JUMP f(x) + 1; }
#elif WIDER
// WIDER: :[[@LINE+1]]:{{.*}} error: {{.*}} the value is converted
long g(int x) { JUMP f(x); }
#elif CLEANUP
// CLEANUP: :[[@LINE+1]]:{{.*}} error: {{.*}} a cleanup must run
int g(int x) { __attribute__((cleanup(release))) int y = x; JUMP f(y); }
#elif STACK
// STACK: :[[@LINE+1]]:{{.*}} error: the 'musttail' call cannot be a jump: {{.*}} more stack
int g(int x) { JUMP seven(x, x, x, x, x, x, x); }
#elif PLACE
// PLACE: :[[@LINE+1]]:{{.*}} error: the attribute 'musttail' belongs on a return statement
void g(int x) { __attribute__((musttail)) f(x); }
#endif
