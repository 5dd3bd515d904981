// RUN: %minicc -O1 --validate --remarks=forward-stores,hoist -c %s 2>&1 | FileCheck %s

// CHECK: :[[@LINE+2]]:{{.*}} load replaced by the value that the code at line [[@LINE+2]] had
void running_sum(double *a, const double *b, int n) {
  for (int i = 1; i < n; i++) a[i] = a[i - 1] + b[i];
}

// CHECK-COUNT-2: :[[@LINE+2]]:{{.*}} load replaced by the value
void two_back(long *a, int n) {
  for (int i = n - 3; i >= 0; i--) a[i] = a[i + 1] ^ a[i + 2] * 3;
}

// CHECK: :[[@LINE+2]]:{{.*}} load replaced by the value
void down_a_column(float *a, long width, long n) {
  for (long i = 0; i < n; i++) a[i * width + width] = a[i * width] * 3;
}

// CHECK: :[[@LINE+3]]:{{.*}} not replaced {{.*}} the code at line [[@LINE+4]] may write its place
void overwritten(int *a, int *b, int n) {
  for (int i = 1; i < n; i++) {
    a[i] = a[i - 1] + 1;
    b[i] = 0;
  }
}

// CHECK: :[[@LINE+3]]:{{.*}} not replaced {{.*}} not every iteration stores it
void sometimes(int *a, int n) {
  for (int i = 1; i < n; i++)
    if (a[i - 1] > a[i]) a[i] = 0;
}

// The stores stay, since `a` may be `sum`.
// CHECK: :[[@LINE+2]]:{{.*}} kept in a register during the loop
void accumulate(double *sum, const double *a, int n) {
  for (int i = 0; i < n; i++) *sum += a[i];
}
