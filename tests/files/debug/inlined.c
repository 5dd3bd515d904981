// A backtrace has a frame for each inlined call, with that copy's own variables.

// RUN: %minicc -g -O2 %s -o t && llvm-dwarfdump --verify t
// RUN: gdb -nx -batch -ex 'break consume' -ex run -ex backtrace -ex continue -ex backtrace \
// RUN:   -ex 'frame 2' -ex 'print bytes' -ex 'print own' t 2>&1 | FileCheck %s

volatile int five = 5;
_Thread_local int own = 77;

__attribute__((noinline)) void consume(int value, char* bytes) { five = value - *bytes; }

static inline int inner(int n, char* bytes) {
  consume(n, bytes);
  return n * five;
}

static inline int outer(int m) {
  char bytes[4] = {m, 'b', 'c'};
  return inner(m * 3, bytes) * m;
}

int main(void) {
  int first = outer(five);
  return outer(five) * first == 0;
}

// CHECK: #0 consume (value=15,
// CHECK-NEXT: #1 {{.*}}inner (n=15, {{.*}}inlined.c:13
// CHECK-NEXT: #2 outer (m=5) at {{.*}}inlined.c:19
// CHECK-NEXT: #3 main () at {{.*}}inlined.c:23
// CHECK: #0 consume (value=30,
// CHECK-NEXT: #1 {{.*}}inner (n=30, {{.*}}inlined.c:13
// CHECK-NEXT: #2 outer (m=10) at {{.*}}inlined.c:19
// CHECK-NEXT: #3 main () at {{.*}}inlined.c:24
// CHECK: $1 = "\nbc"
// CHECK: $2 = 77
