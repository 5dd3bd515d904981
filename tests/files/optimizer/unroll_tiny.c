// RUN: %minicc -O2 --remarks=unroll-tiny,inline-recursion --verify-each --run %s 2>&1 | FileCheck %s

// CHECK: :[[@LINE+3]]:{{.*}}unrolled{{.*}}[unroll-tiny]
__attribute__((noinline)) unsigned hash(const unsigned char *bytes) {
  unsigned sum = 0;
  for (int i = 0; i < 64; i++) sum = sum * 2 + bytes[i];
  return sum;
}

// CHECK: [inline-recursion]
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int main(void) {
  unsigned char bytes[64] = {[61] = 1, [63] = 3};
  volatile int twenty = 20;
  return hash(bytes) != 7 || fibonacci(twenty) != 6765;
}
