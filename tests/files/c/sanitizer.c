// RUN: for level in 0 2; do %minicc -O$level --verify-each -fsanitize=undefined %s && ./a.out 2>&1 \
// RUN:   | FileCheck --implicit-check-not=error %s || exit; done
// RUN: for fault in 1 2 3; do ./a.out $fault; done 2>&1 | FileCheck --check-prefix=FATAL %s || test ${PIPESTATUS[1]} = 0
// RUN: %minicc -fsanitize=undefined -fno-sanitize-recover=all %s && not ./a.out 2>&1 | grep -c error | grep -x 1
// RUN: %minicc -fsanitize=shift,bounds -fno-sanitize=shift-base %s && ./a.out 2>&1 | grep -c error | grep -x 5
// RUN: %minicc -fsanitize=undefined -fsanitize-undefined-trap-on-error %s && { ./a.out; test $? = 132; }
// RUN: %minicc -O2 -ftrapv %s && { ./a.out; test $? = 134; }
// RUN: %minicc -ftrapv -fwrapv %s && ./a.out
// RUN: not %minicc -fsanitize=address %s 2>&1 | grep "'-fsanitize=address' is not supported"
#include <limits.h>

volatile int most = INT_MAX, least = INT_MIN, one = 1, four = 4;
volatile long large = 1L << 32, sink;
struct { int row[4]; int grid[2][4]; int tail[1]; int more; } data;
struct flexible { int n, items[1]; };
struct __attribute__((packed)) tight { char c; int x, many[2]; };

__attribute__((no_sanitize("undefined"))) static int excused(void) { return most + one; }
__attribute__((no_sanitize_undefined)) static int excusedToo(void) { return most + one; }

static void sound(void) {
  _Atomic int counter = INT_MAX;
  short narrow = SHRT_MAX;
  struct tight *tight = (struct tight *)data.row;
  int *none = 0;
  counter++, narrow++;
  sink = excused() ^ excusedToo();
  sink = (most - one + one) ^ (least + most) ^ (one << 30) ^ (1u << (27 + four)) ^ (least >> 31) ^ -most;
  sink = &data.row[four] - &data.row[0] + ((struct flexible *)&data)->items[four] + tight->x + tight->many[one];
  sink = (long)&*none + (long)((__int128)large * large * -(1L << 62) * 2);
}

int main(int argc, char **argv) {
  int *volatile none = 0, vla[four];
  // FATAL: sanitizer.c:[[@LINE+1]]:{{.*}} division by zero
  if (argc > 1 && *argv[1] == '1') return one / (one - 1);
  // FATAL: sanitizer.c:[[@LINE+1]]:{{.*}} store to null pointer of type 'int'
  if (argc > 1 && *argv[1] == '2') *none = 1;
  // FATAL: sanitizer.c:[[@LINE+1]]:{{.*}} unreachable
  if (argc > 1) __builtin_unreachable();
  sound();
  // CHECK: sanitizer.c:[[@LINE+1]]:{{.*}} error: signed integer overflow: 2147483647 + 1 cannot be represented in type 'int'
  for (int i = 0; i < 3; i++) sink = most + one;
  // CHECK: :[[@LINE+1]]:{{.*}} error: signed integer overflow: -2147483648 - 1
  least--;
  // CHECK: :[[@LINE+1]]:{{.*}} error: signed integer overflow: 4294967296 * 4294967296
  sink = large * large;
  // CHECK: :[[@LINE+1]]:{{.*}} error: signed integer overflow: {{.*}} type '__int128'
  sink = (__int128)large * large * (1L << 62) * 2;
  // CHECK: :[[@LINE+1]]:{{.*}} error: negation of -2147483648
  sink = -(-most - 1);
  // CHECK: :[[@LINE+1]]:{{.*}} error: shift exponent 32 is too large
  sink = 1u >> four * 8;
  // CHECK: :[[@LINE+1]]:{{.*}} error: shift exponent -1 is negative
  sink = 1L << -one;
  // CHECK: :[[@LINE+1]]:{{.*}} error: left shift of 4 by 29 places
  sink = four << 29;
  // CHECK: :[[@LINE+1]]:{{.*}} error: index 4 out of bounds for type 'int[4]'
  sink = data.row[four];
  // CHECK: :[[@LINE+1]]:{{.*}} error: index -1 out of bounds for type 'int[2][4]'
  sink = data.grid[-one][0];
  // CHECK: :[[@LINE+1]]:{{.*}} error: index 5 out of bounds
  sink = (long)&vla[four + 1];
  // CHECK: :[[@LINE+1]]:{{.*}} error: load of misaligned address {{.*}} requires 4 byte alignment
  sink = *(int *)((char *)&data + one);
}
