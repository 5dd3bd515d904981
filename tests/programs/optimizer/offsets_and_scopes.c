// A negative offset stays negative in a rewritten loop, and a callee that is inlined into an
// inlined body does not take that body's slots.
#define NOINLINE __attribute__((noinline))

NOINLINE void shifted(int *to, const int *from, int k, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i + k] + 1;
}

NOINLINE long column(const long *p, int first, int width, int n) {
  long sum = 0;
  for (int i = first; i < n; i++) sum += p[i * width];
  return sum;
}

NOINLINE void fill(int *p, int x) { p[0] = p[9] = x; }
static inline void inner(int x) { int a[10]; fill(a, x); }
static inline __attribute__((always_inline)) int middle(void (*f)(int), int x) {
  int b[10];
  fill(b, x);
  f(x + 1);
  return b[0];
}
NOINLINE int nested(int x) { return middle(inner, x); }

int main(void) {
  int from[64], to[32];
  long numbers[64];
  for (int i = 0; i < 64; i++) numbers[i] = from[i] = i;
  shifted(to, from + 32, -30, 32);
  return to[0] != 3 || to[31] != 34 || column(numbers + 32, -4, -3, 4) != 268 || nested(7) != 7;
}
