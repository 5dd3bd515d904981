// RUN: %minicc -O2 --validate --remarks=thread-jumps,tail-dup -c %s 2>&1 | FileCheck %s
void one(void), two(void);

// The test of *p stands between two tests of `flag`.
// CHECK: the branch after it can then be threaded
// CHECK: threaded the jump
int between(int flag, int *p) {
  if (flag) one();
  if (*p) return 1;
  if (flag) two();
  return 0;
}
