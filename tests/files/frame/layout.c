// RUN: %minicc -O2 -S %s -o - | FileCheck %s

void use(void *);

// CHECK-LABEL: leaf:
// CHECK-NOT: %rsp
// CHECK: ret
int leaf(int x) { return x + 1; }

// The early exit runs before the frame is set up.
// CHECK-LABEL: wrapped:
// CHECK-NOT: %rsp
// CHECK: j{{n?e}}
// CHECK: subq ${{[0-9]+}}, %rsp
int wrapped(int x) {
  if (!x) return 7;
  int local;
  use(&local);
  return local;
}

// Each page is touched, so that the frame cannot step over the stack's guard.
// CHECK-LABEL: large:
// CHECK: subq $4096, %rsp
// CHECK-NEXT: orq $0, (%rsp)
void large(void) {
  char buffer[100000];
  use(buffer);
}

// The first and last probes may fall on live data, so they must not write.
// CHECK-LABEL: growing:
// CHECK: cmpq $0, (%rsp)
// CHECK: subq $4096, %rsp
// CHECK-NEXT: orq $0, (%rsp)
// CHECK: leaq -4096(%r{{.*}}), %rsp
// CHECK-NEXT: cmpq $0, (%rsp)
void growing(unsigned long size) { use(__builtin_alloca(size)); }
