// RUN: not %minicc -c %s -o %t.o 2>&1 | FileCheck %s
// RUN: test ! -e %t.o

void use(void *, void *);

// CHECK: too_large.c:[[@LINE+1]]:{{[0-9]+}}: error: the stack frame of 'f' exceeds the limit of 2000 MiB
void f(void) {
  char a[1500000000], b[1500000000];
  use(a, b);
}
