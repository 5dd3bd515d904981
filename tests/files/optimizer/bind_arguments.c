// RUN: %minicc -O1 --verify-each --stop-after=number-values %s | FileCheck %s
// RUN: %minicc -O2 --validate --run %s
#define NOINLINE __attribute__((noinline))

// The constant comes through `outer`, and says what is loaded.
// CHECK-LABEL: function @inner{{.*}} specialized
// CHECK-NOT:     load
// CHECK:         mul i32 %x, 7
static NOINLINE int inner(int x, const int *by) { return x * *by; }
static NOINLINE int outer(int x, const int *by) { return inner(x, by) + inner(x + 1, by); }

// CHECK-LABEL: function @recursive
// CHECK:         xor i32 {{.*}}, 5
static NOINLINE int recursive(int n, int key) { return n ? recursive(n - 1, key) ^ key : 0; }

// CHECK-LABEL: function @swapping
// CHECK-NOT:   specialized
// CHECK-SAME:  {
static NOINLINE int swapping(int a, int b) { return a < b ? swapping(b, a) * 3 : a - b; }

// CHECK-LABEL: function @differing
// CHECK:         mul i32 %x, %by
static NOINLINE int differing(int x, int by) { return x * by; }

// CHECK-LABEL: function @pointed_to
// CHECK:         mul i32 %x, %by
static NOINLINE int pointed_to(int x, int by) { return x * by; }
int (*volatile pointer)(int, int) = pointed_to;

// CHECK-LABEL: function @visible
// CHECK:         mul i32 %x, %by
NOINLINE int visible(int x, int by) { return x * by; }

// The second call comes round a cycle.
// CHECK-LABEL: function @even
// CHECK:         add i32 {{.*}}, %step
static int odd(int n);
static NOINLINE int even(int n, int step) { return n ? odd(n - 1) + step : 0; }
static NOINLINE int odd(int n) { return n ? even(n - 1, 10) : 0; }

int main(int argc, char **argv) {
  static const int seven = 7;
  return outer(argc, &seven) != 21 || recursive(argc + 2, 5) != 5 || swapping(1, 2) != 3 ||
         differing(argc, 2) + differing(argc, 3) != 5 || pointed_to(argc, 2) + pointer(argc, 3) != 5 ||
         visible(argc, 4) != 4 || even(argc + 3, 1) != 11;
}
