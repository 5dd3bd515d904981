// The frame stays while a pointer may lead into it, though only one block names the array.
// RUN: %minicc -O1 -S %s -o - | FileCheck %s
// RUN: %minicc -O2 -S %s -o - | FileCheck %s

// CHECK-LABEL: pick:
// CHECK-NOT: addq {{.*}}, %rsp
// CHECK: movl (%r{{.*}}), %eax
// CHECK: addq {{.*}}, %rsp
// CHECK: ret
int pick(const volatile int *table, long index) {
  int defaults[256];
  if (!table) {
    for (int i = 0; i < 256; i++) defaults[i] = i;
    table = defaults;
  }
  return table[index];
}

// A way out that only returns needs no frame.
// CHECK-LABEL: early_exit:
// CHECK: test
// CHECK: subq {{.*}}, %rsp
void fill(int *);
int early_exit(int wanted) {
  int value;
  if (!wanted) return 0;
  fill(&value);
  return value;
}
