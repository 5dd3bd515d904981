// RUN: %minicc -c %s -o %t.o 2>&1 | FileCheck --implicit-check-not=warning: %s
// RUN: test -z "$(%minicc -w -Werror -c %s -o %t.o 2>&1)"
// RUN: not %minicc -Werror=int-conversion -c %s -o %t.o 2>&1 | grep -c error: | grep -x 1
// RUN: %minicc -Wno-return-type -c %s -o %t.o 2>&1 | not grep return-type
#include <stdlib.h>

int faults(long *wide, const char *text) {
  // CHECK: :[[@LINE+1]]:3: warning: {{.*}} [-Wimplicit-function-declaration]
  undeclared();
  // CHECK: :[[@LINE+1]]:17: warning: {{.*}} [-Wincompatible-pointer-types]
  int *narrow = wide;
  // CHECK: :[[@LINE+1]]:10: warning: {{.*}} [-Wint-conversion]
  narrow = 4;
  // CHECK: :[[@LINE+1]]:20: warning: {{.*}} [-Wdiscarded-qualifiers]
  char *writable = text;
  // CHECK: :[[@LINE+1]]:1: warning: control reaches the end {{.*}} [-Wreturn-type]
}

// None of these can reach its end.
enum answer { NO, YES };
int covered(enum answer answer) { switch (answer) { case NO: return 0; case YES: return 1; } }
int exits(void) { abort(); }
int loops(void) { while (1) {} }
