// RUN: %minicc -O1 --validate --stop-after=fold-for-machine %s | FileCheck %s

// CHECK-LABEL: function @days
// CHECK-NOT:     switch
// CHECK:         table
int days(int month) {
  switch (month) {
    case 1: return 31;
    case 2: return 28;
    case 3: return 31;
    case 4: return 30;
    case 5: return 31;
  }
  return 0;
}

// CHECK-LABEL: function @distance
// CHECK-NOT:     branch
// CHECK:         select
unsigned distance(unsigned a, unsigned b) {
  if (a < b) return b - a;
  return a - b;
}

// CHECK-LABEL: function @never_wraps
// CHECK:         return %x
int never_wraps(int x) { return x + 1 < x || x > x + 2 ? 0 : x * 2 / 2; }
