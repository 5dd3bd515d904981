// Only the variables that are live at a setjmp stay in memory.
// RUN: %minicc -O1 --stop-after=fold %s -o - | FileCheck %s
// CHECK: store{{.*}} $data, {{.*}} volatile
// CHECK-NEXT: store{{.*}} $count, {{.*}} volatile
// CHECK-NOT: volatile
// CHECK: call @_setjmp({{.*}} returns_twice
// CHECK: phi
// CHECK: phi

// RUN: %minicc -O1 --stop-after=fold %s -o pinned.mir && %minicc -O1 --verify-each -c pinned.mir
// RUN: %minicc --stop-after=fold %s -o - | not grep 'phi\|returns_twice'
#include <setjmp.h>

jmp_buf back;

int sum(const int *data, int count) {
  int total = 1, i = 1;
  if (setjmp(back)) return -1;
  for (total = i = 0; i < count; i++) total += data[i];
  return total;
}
