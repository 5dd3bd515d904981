// The pragma holds for a name that a header has declared before, unless that gave it a visibility.

// RUN: %minicc -fPIC -c %s -o t.o && readelf -sW t.o | FileCheck %s
// RUN: %minicc -fPIC -fvisibility=hidden -c %s -o t.o && readelf -sW t.o | FileCheck %s

int helper(void), api(void);
__attribute__((visibility("protected"))) int settled(void);

#pragma GCC visibility push(hidden)
// CHECK-DAG: HIDDEN {{.*}} helper
int helper(void) { return 1; }
// CHECK-DAG: PROTECTED {{.*}} settled
int settled(void) { return 2; }
#pragma GCC visibility push(default)
// CHECK-DAG: DEFAULT {{.*}} api
int api(void) { return 3; }
