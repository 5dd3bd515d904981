// RUN: %minicc -Os --validate -S %s -o - | FileCheck %s
// RUN: %minicc -Os -O2 -S %s -o - | FileCheck %s --check-prefix=FAST
void release(void *), report(const char *);
int step(void *);

// CHECK-LABEL: tenth:
// CHECK:         div
// FAST-LABEL:  tenth:
// FAST:          imul
unsigned tenth(unsigned x) { return x / 10; }

// CHECK-NOT:     align
// CHECK-LABEL: add:
// CHECK-NOT:     {{padd|align}}
// FAST:          padd
void add(int *restrict a, const int *b, int n) {
  for (int i = 0; i < n; i++) a[i] += b[i];
}

// A cold function is small at any level.
// FAST-LABEL: rare:
// FAST:         div
__attribute__((cold)) unsigned rare(unsigned x) { return x / 10; }

// CHECK-LABEL: failures:
// CHECK-DAG:     call report
// CHECK-DAG:     call release
// CHECK-DAG:     ret
// CHECK-NOT:     {{call report|call release|ret}}
// CHECK:         .size failures
int failures(void *p) {
  if (step(p)) return report("one"), release(p), -1;
  if (step(p)) return report("two"), release(p), -1;
  return step(p) + 1;
}
