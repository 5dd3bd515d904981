// At every instruction of optimized code, gdb shows either a variable's true value or none.

// RUN: %minicc -g -O0 %s -o plain
// RUN: %minicc -g -O1 %s -o O1 && %minicc -g -O2 %s -o O2
// RUN: %minicc -g -O1 --registers=5 --pipeline-all --tail-dup-size=8 %s -o forced
// RUN: llvm-dwarfdump --verify O1 O2 forced
// RUN: gdb -nx -batch -x %S/inputs/compare_variables.py \
// RUN:   -ex 'python compare("plain", "O1", "O2", "forced")' | FileCheck %s

// CHECK: O1: 0 wrong, {{[5-9][0-9]}}% shown
// CHECK: O2: 0 wrong, {{[5-9][0-9]}}% shown
// CHECK: forced: 0 wrong, {{[5-9][0-9]}}% shown

#define APART __attribute__((noinline))

static volatile int sink;
volatile int five = 5;

struct point {
  int x, y;
  double weight;
};

APART void consume(int value) {
  sink = value;
}

static int square(int n) {
  int result = n * n;
  return result;
}

APART long sum(const int* numbers, int count) {
  long total = 0;
  for (int i = 0; i < count; ++i) {
    int each = square(numbers[i]);
    total += each;
  }
  return total;
}

APART int fibonacci(int n) {
  int a = 0, b = 1;
  while (n-- > 0) {
    int next = a + b;
    a = b;
    b = next;
    consume(a);
  }
  return a;
}

APART int choose(int x) {
  int kind = 1;
  int unused = x * 7;
  if (x > 3)
    kind = 2;
  consume(kind);
  unused = 0;
  if (kind == 2)
    x += 10;
  kind = 3;
  consume(x);
  return x;
}

APART double crowded(int a, int b, double scale) {
  int c = a * b, d = a - b, e = a ^ b, f = a + 9, g = b << 2, h = a * a;
  struct point p = {a, b, scale};
  consume(c);
  p.x += d;
  p.weight *= 2;
  consume(p.x + e);
  for (int i = 0; i < 3; ++i) {
    f += g * i;
    consume(f);
  }
  return a + b + c + d + e + f + g + h + p.x * p.y * p.weight;
}

APART void horner(double* restrict to, const int* restrict from, int count) {
  for (int i = 0; i < count; ++i) {
    double x = from[i];
    double y = x * 0.5 + 1;
    y = y * x + 2;
    to[i] = y * x + 3;
  }
}

APART int interpret(const char* code) {
  int top = 0;
  for (int pc = 0;; ++pc) {
    char operation = code[pc];
    switch (operation) {
      case 'a': top += 3; break;
      case 'b': top *= 5; break;
      case 'c': top -= pc; break;
      case 'd': top = -top; break;
      default: return top;
    }
  }
}

int main(void) {
  static const int numbers[] = {3, 1, 4, 1, 5, 9, 2, 6};
  static double results[8];
  int n = five;
  consume(sum(numbers, n));
  consume(fibonacci(n));
  consume(choose(n) + choose(n - 4));
  consume(crowded(n, n + 6, 1.5));
  horner(results, numbers, n + 3);
  consume(interpret("abcdba."));
  return 0;
}
