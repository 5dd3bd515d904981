// A counter that its own loop's test bounds cannot wrap, whatever the flags say.
// RUN: %minicc -O1 -fwrapv --verify-each --stop-after=fold-for-machine %s | FileCheck %s
// RUN: %minicc -O2 -fwrapv --remarks=reduce-strength -c %s 2>&1 | FileCheck %s --check-prefix=REDUCED

// CHECK-LABEL: function @neighbours
// CHECK:         phi i64
// CHECK-NOT:     sext
// CHECK:         return
void neighbours(int *a, int n) {
  for (int i = 1; i < n; i++) a[i] += a[i - 1] ^ a[i + 1];
}

// CHECK-LABEL: function @from_anywhere
// CHECK:         phi i64
// CHECK-NOT:     zext
// CHECK:         return
void from_anywhere(int *a, unsigned start, unsigned end) {
  for (unsigned i = start; i < end; i++) a[i] *= 3;
}

// The outer loop's test bounds the row.
// CHECK-LABEL: function @columns
// CHECK-NOT:     phi i32
// CHECK:         return
void columns(int *a) {
  for (int j = 0; j < 100; j++)
    // REDUCED: :[[@LINE+1]]:{{.*}}address stepped through the loop
    for (int i = 0; i < 100; i++) a[i * 100 + j] *= 3;
}

// These two pass INT_MAX if that is n.
// CHECK-LABEL: function @inclusive
// CHECK:         phi i32
// CHECK:         sext
void inclusive(int *a, int n) {
  for (int i = 0; i <= n; i++) a[i] *= 3;
}

// CHECK-LABEL: function @by_twos
// CHECK:         phi i32
// CHECK:         sext
void by_twos(int *a, int n) {
  for (int i = 0; i < n; i += 2) a[i] *= 3;
}
