// Work for each pass, on both sides of its conditions. A pass that gets one wrong fails validation.
// RUN: %minicc -O2 --validate -c %s -o /dev/null 2>&1 | FileCheck %s
// RUN: %minicc -O1 --pipeline-all --validate -c %s -o /dev/null 2>&1 | FileCheck %s
// RUN: not %minicc --validate -fsyntax-only %s 2>&1 | grep "'--validate' checks the passes"
// CHECK: validation exercised [[N:[0-9]+]] of [[N]] functions and {{.*}} blocks ({{9[0-9]|100}}%)
#include <stdarg.h>
#include <string.h>

typedef unsigned long u64;
void use(long);
void fill(int *);
int shared, table[8];

// Branches and switches.
int in_range(int x) { if (x >= 10 && x < 20) use(1); if (x == 4 || x == 7) use(2); if (x == 32 || x == 33) use(3); return x; }
int near_ranges(unsigned x) { if (x == 3 || x == 5) use(1); if (x < 8 || x == 9) use(2); return 0; }
int is_space(char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; }
int choose(int a, int b) { int r = b; if (a < b) r = a + 3; return r; }
int guarded_quotient(int a, int b) { int r = 0; if (b != 0) r = a / b; return r; }
void looked_up(int x) { int r = 5; switch (x) { case 2: r = -7; break; case 3: r = 90; break; case 4: r = 1; break; case 6: r = -100; } use(r); }
void dense(int x) { switch (x) { case 20: use(1); case 21: use(5); case 22: use(2); break; case 23: use(9); case 25: use(3); case 26: use(7); } }
void dispatch(int x) {
  switch (x) {
    case 11: use(1); break; case 12: use(5); break; case 13: use(2); case 14: use(9); break;
    case 16: use(3); break; case 17: use(7); break; case 900: case 901: case 902: use(4); break;
    case -70000: use(6); break; case 5000: use(8);
  }
}
int threaded(int x) { int small = 0; if (x < 5) { use(0); small = 1; } if (small) use(1); if (x < 6) use(2); return small; }

// Memory and calls.
int reloaded(int *p, int *q) { *p = 1; *q = 2; return *p; }
int punned(int *p, char *q) { int old = *p; q[1] = 7; return *p - old; }
int reloaded_global(int *p) { shared = 1; *p = 2; return shared; }
int across_call(int *p) { *p = 3; use(0); *p += 1; return *p; }
void overwritten(int *p, int *q, int *r) { *p = 1; *r = *q; *p = 2; }
void half_overwritten(void *p) { memset(p, 1, 8); memset((char *)p + 1, 2, 8); }
int sunk(int *p, int *q, int c) { int x = *p; *q = 0; if (c) { use(x); return 1; } return 0; }
void lends(void) { int x = 1; fill(&x); }
int lent(void) { int x = 1; fill(&x); return x; }
void twice(volatile int *p) { *p; *p; *p = 1; *p = 2; }
static __attribute__((noinline)) int bump(int *p) { return ++*p; }
int bumps(int *p) { bump(p); return *p; }
static int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }
int inlined(int a, int b) { return clamp(a, 0, b) - clamp(b, a, 99); }
unsigned factorial(unsigned n) { return n < 2 ? 1 : n * factorial(n - 1); }
struct odd { char c[7]; }; struct pair { double x; int n; }; struct big { long a[5]; };
struct odd pass_odd(struct odd); struct pair pass_pair(struct pair, struct big, signed char);
void aggregates(struct odd *o, struct pair *p, struct big b, signed char c) { *o = pass_odd(*o); *p = pass_pair(*p, b, c); }
double variadic(int n, ...) { va_list l; double s = 0; va_start(l, n); while (n-- > 0) s += va_arg(l, int) * va_arg(l, double); va_end(l); return s; }

// Loops.
void saxpy(float *y, const float *x, float a, int n) { for (int i = 0; i < n; i++) y[i] += a * x[i]; }
int dot(const int *a, const int *b, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i] * b[i]; return s; }
void copy(int *restrict to, const int *restrict from, long n) { for (long i = 0; i < n; i++) to[i] = from[i]; }
void shift(char *to, const char *from, long n) { for (long i = 0; i < n; i++) to[i] = from[i]; }
void clear(short *p, int n) { for (int i = 0; i < n; i++) p[i] = 0; }
void fills(short *p, short x, int n) { for (int i = 0; i < n; i++) p[i] = x; }
long column(const long *p, int from, int to, int width) { long s = 0; for (int i = from; i < to; i++) s ^= p[i * width]; return s; }
int invariant(int *p, const int *q, int n) { int s = 0; for (int i = 0; i < n; i++) { if (p[i] > 1) s += *q; use(i); } return s; }
int seldom(const int *p, const int *q, int n) { int s = 0; for (int i = 0; i < n; i++) if (__builtin_expect(p[i] > 1, 1)) s += *q; return s; }
void promoted(int *sum, const int *p, int n) { for (int i = 0; i < n; i++) *sum += p[i]; }
int unrolled(int x) { for (int i = 1; i <= 4; i++) x = x * 3 + table[i]; return x; }
int settles(int n) { int k = 1; for (int i = 0; i < n; i++) { k = k == 1 ? 2 : 1; use(k); } return k; }
double horner(const double *c, double x, int n) { double r = 0; for (int i = 0; i < n; i++) r = r * x + c[i]; return r; }

// Arithmetic and selection.
int quotients(int a, unsigned b, long c, u64 d) { use(a / 7); use(a % 8); use(b / 10); use(c / -15); use(d / 7); return a / 2; }
int regrouped(int *p, int a, int b, int c) { return *p * a + a + b + c; }
long addresses(long *p, long i, int j) { return p[i + 3] + 9 * i + p[j - 1] * 5; }
void updates(int *p, short *q, int x) { *p -= x; p[1] = x - p[1]; *q |= x; }
int stale(int *p, int *q, int x) { int old = *p; *q = 5; return x + old; }
int bits(u64 x, int n) { if (x >> (n & 63) & 1) use(1); if (x & 1UL << 40) use(2); return __builtin_popcountl(x) + __builtin_clz(n | 1); }
u64 widened(unsigned a, signed char c, unsigned char d) { return (u64)(a + 1) + (unsigned char)c + (unsigned char)(d >> (a & 7)); }
int narrow_quotient(signed char a, signed char b) { return (signed char)(a / b); }
double extremes(double a, double b) { return (a < b ? a : b) - (a >= b ? a : b) + (a == b); }
int unordered(float a, float b) { if (!(a <= b)) use(1); return a < b; }
double from_unsigned(u64 x, unsigned y) { use(y); return (double)x; }
float from_unsigned32(unsigned y) { return y; }
u64 to_unsigned(double x) { return x; }
long double extended(long double a, long double b, int *n) { *n = a; return a / (b - 1) - -a; }
double larger(double a, double b) { return a >= b ? a : b; }
double rounds_up(u64 x) { return x | 0x8000000000000401; }
int near_tenth(float x) { return (x > 0.1) + 2 * (x == 0.1); }
unsigned joined(unsigned char *p, unsigned char *q) { unsigned low = p[0]; *q = 7; return low | p[1] << 8; }

// What passes know of calls, and of invariants.
__attribute__((noinline)) static int peeks(void) { return shared; }
__attribute__((noinline)) static int pokes(int x) { shared = x; return peeks() + 1; }
int after_poke(int x) { int old = shared; pokes(x); return shared - old; }
int peeking(int *p, int n) { int s = 0; for (int i = 0; i < n; i++) { s += peeks(); shared = p[i]; } return s; }
unsigned alternates(unsigned n) { return n == 0 ? 1 : n & 1 ? alternates(n - 1) + 3 : alternates(n - 1) * 5; }
unsigned product(const unsigned *p, unsigned s, int n) { for (int i = 0; i < n; i++) s *= p[i]; return s; }
void offset_by(int *to, const int *from, int k, int n) { for (int i = 0; i < n; i++) to[i] = from[i + k] + 1; }
static inline void inner(int x) { int a[10] = {x}; fill(a); }
static inline __attribute__((always_inline)) int middle(void (*f)(int), int x) { int b[10] = {x + 1}; fill(b); f(x); return b[0]; }
int nested(int x) { return middle(inner, x); }
void counts_down(unsigned n) { for (unsigned i = n; i > 5; i--) use(i); }
u64 low_half(unsigned x) { u64 whole = 0; memcpy(&whole, &x, sizeof x); return whole; }
u64 narrow_mask(u64 x, int n) { return x << (n & 31); }
void running_total(double *p, int n) { for (int i = 1; i < n; i++) p[i] += p[i - 1]; }
double not_greater(double a, double b) { return a > b ? b : a; }
