// RUN: %minicc -O2 -ftrapv %s -o %t && %t && { %t lowest; test $? = 134; }
// RUN: %minicc -fsanitize=undefined %s -o %t && %t lowest 2>&1 | grep -q 'negation of -2147483648'
#include <limits.h>
#include <stdlib.h>
volatile int result;
int main(int argc, char **argv) {
  result = abs(INT_MIN + (argc == 1));
  return argc == 1 && result != INT_MAX;
}
