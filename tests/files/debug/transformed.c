// As optimized.c, on code whose shape the passes change: loops are unrolled, widened and replaced,
// recursion becomes a loop, branches become selects, and stores are removed or put off.

// RUN: %minicc -g -O0 %s -o plain && %minicc -g -O1 %s -o O1 && %minicc -g -O2 %s -o O2
// RUN: llvm-dwarfdump --verify O1 O2
// RUN: gdb -nx -batch -x %S/inputs/compare_variables.py \
// RUN:   -ex 'python compare("plain", "O1", "O2")' | FileCheck %s

// CHECK: O1: 0 wrong, {{[5-9][0-9]}}% shown
// CHECK: O2: 0 wrong, {{[5-9][0-9]}}% shown

#define APART __attribute__((noinline))
volatile int five = 5, sink;

APART void use(long v) { sink = v; }
static int data[24];

APART long strided(int n, int k) {
  long acc = 7;
  for (int i = 0; i < n; i++) {
    int j = i * k + 1;
    acc += data[j];
    data[j] = acc;
  }
  return acc;
}

APART int gcd(int a, int b) {
  if (b == 0)
    return a;
  int r = a % b;
  return gcd(b, r);
}

APART int fib(int n) {
  if (n < 2)
    return n;
  int x = fib(n - 1);
  int y = fib(n - 2);
  return x + y;
}

APART int minmax(int a, int b) {
  int lo = a;
  int hi = b;
  if (a > b) {
    lo = b;
    hi = a;
  }
  use(lo);
  unsigned char c = hi * 70;
  short s = -hi * 9000;
  use(c + s);
  return hi - lo;
}

APART int unrolled(int x) {
  int t = 1;
  for (int i = 0; i < 4; i++) {
    t = t * x + i;
  }
  return t;
}

APART void fill(char *p, int n) {
  for (int i = 0; i < n; i++)
    p[i] = 3;
}

APART int walk(const char *s, int n) {
  int h = 0;
  while (n--) {
    int c = *s++;
    h = h * 31 + c;
  }
  return h;
}

APART int sunk(int a, int b) {
  int p = a * b;
  int q = a + b + p + 3;
  if (a & 2) {
    use(p);
    return 0;
  }
  if (a >= 3 && a <= 9)
    q++;
  return q;
}

APART float nested(int n) {
  float s = 0.5f;
  for (int i = 0; i < n; i++) {
    int row = i * n;
    for (int j = 0; j < n; j++) {
      float v = data[row + j];
      s += v * 2;
    }
  }
  return s;
}

APART void look(int *p) { sink = *p; }

APART int overwritten(int n) {
  int x = 1;
  look(&x);
  x = n;
  sink = 3;
  x = n + 1;
  look(&x);
  x = 9;
  sink = 4;
  return n;
}

APART int promoted(int n) {
  int total = 0;
  look(&total);
  for (int i = 0; i < n; i++) {
    total += i * n;
    total ^= 5;
  }
  look(&total);
  return n;
}

int main(void) {
  static char buf[40];
  int n = five;
  use(strided(n, 3));
  use(gcd(n * 12, 42));
  use(fib(n));
  use(minmax(n, 2) + minmax(2, n));
  use(unrolled(n));
  fill(buf, n);
  use(walk("hello", n));
  use(sunk(n, 4) + sunk(n + 1, 3));
  use(nested(n - 2));
  use(overwritten(n) + promoted(n));
  return 0;
}
