// An object is accessed as written if any part of it is volatile.
// RUN: %minicc -O2 --stop-after=sink %s | FileCheck %s

// CHECK-LABEL: function @initialized
// CHECK: memset {{.*}} volatile
// CHECK: store i32 7{{.*}} volatile
void initialized(void) { volatile int key[8] = {7}; }

struct device {
  volatile int status;
  int spare[7];
};

// CHECK-LABEL: function @copied_twice
// CHECK-COUNT-2: memcopy [%{{.*}} volatile
void copied_twice(struct device *to, struct device a, struct device b) {
  *to = a;
  *to = b;
}
