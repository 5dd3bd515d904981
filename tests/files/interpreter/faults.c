// What is undefined stops the interpreter, with the place and the cause.
// RUN: for case in $(seq 18); do not %minicc -w --interpret -DCASE=$case %s 2>> errors || exit 1; done
// RUN: grep error: errors | FileCheck %s

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int* dangling(void) {
  int local = 1, *address = &local;
  return address;
}

int main(int n) {
#if CASE == 1
  int a[4]; return a[n + 3];
  // CHECK: :[[@LINE-1]]:{{.*}} error: a read of 4 bytes at offset 16 is out of the bounds of $a, whose size is 16
#elif CASE == 2
  static char a[4]; a[-n] = 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: a write of 1 byte at offset -1 is out of the bounds of @a{{.*}}, whose size is 4
#elif CASE == 3
  int* p = 0; return *p;
  // CHECK: :[[@LINE-1]]:{{.*}} error: a read of 4 bytes goes through a null pointer
#elif CASE == 4
  int* p = malloc(4); free(p); *p = 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: a write of 4 bytes is in memory that was freed, or whose scope has ended
#elif CASE == 5
  return *dangling();
  // CHECK: :[[@LINE-1]]:{{.*}} error: a read of 4 bytes is in memory that was freed, or whose scope has ended
#elif CASE == 6
  char* p = malloc(4); free(p + 1);
  // CHECK: :[[@LINE-1]]:{{.*}} error: in free: the pointer does not come from malloc, or has been freed already
#elif CASE == 7
  char* p = "text"; *p = 0;
  // CHECK: :[[@LINE-1]]:{{.*}} error: a write of 1 byte is in {{.*}}, which is constant
#elif CASE == 8
  char a[4]; strcpy(a, "four");
  // CHECK: :[[@LINE-1]]:{{.*}} error: in strcpy: a write of 5 bytes at offset 0 is out of the bounds of $a, whose size is 4
#elif CASE == 9
  int x; if (x + 1) return 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: the branch depends on an undefined value
#elif CASE == 10
  int *p; return *p;
  // CHECK: :[[@LINE-1]]:{{.*}} error: the address depends on an undefined value
#elif CASE == 11
  printf("%ld", n);
  // CHECK: :[[@LINE-1]]:{{.*}} error: in printf: an argument of the format depends on an undefined value
#elif CASE == 12
  if (n + 0x7fffffff > 0) return 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: the branch depends on an undefined value
#elif CASE == 13
  if (1 << (n + 31)) return 1;
  // CHECK: :[[@LINE-1]]:{{.*}} error: the branch depends on an undefined value
#elif CASE == 14
  return 1 / (n - 1);
  // CHECK: :[[@LINE-1]]:{{.*}} error: division by zero
#elif CASE == 15
  return main(n);
  // CHECK: :[[@LINE-1]]:{{.*}} error: calls nest deeper than the interpreter's limit of 200000
#elif CASE == 16
  __builtin_unreachable();
  // CHECK: :[[@LINE-1]]:{{.*}} error: the program has reached 'unreachable'
#elif CASE == 17
  getenv("HOME");
  // CHECK: :[[@LINE-1]]:{{.*}} error: 'getenv' is not defined in this file, nor known to the interpreter
#elif CASE == 18
  char letters[] = "abc";
  memcpy(letters, letters + 1, n + 1);
  // CHECK: :[[@LINE-1]]:{{.*}} error: {{.*}}the two ranges of the copy overlap
#endif
}
