// The interpreter agrees with native code on a tour of C and of the library that it offers.
// RUN: %minicc --interpret %s -- word > %t; test $? = 3
// RUN: %minicc --run %s -lm -- word | diff - %t; test ${PIPESTATUS[1]} = 0
// RUN: FileCheck %s < %t

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct flags {
  unsigned low : 3, high : 5;
  double weight;
};

static struct flags heavier(struct flags given) {
  given.weight *= 2;
  return given;
}

static void say(const char* format, ...) {
  va_list list;
  va_start(list, format);
  struct flags first = va_arg(list, struct flags);
  printf("%d ", first.high);
  vfprintf(stdout, format, list);
  va_end(list);
}

static int ascending(const void* a, const void* b) { return *(const int*)a - *(const int*)b; }

static jmp_buf handler;
static void dive(int depth) { depth ? dive(depth - 1) : longjmp(handler, 7); }

static int steps(int count) {
  static void* next[] = {&&odd, &&even};
  int room[count], total = 0;
even:
  total += room[count - 1] = 10;
odd:
  if (--count) goto* next[count % 2];
  return total;
}

__attribute__((constructor)) static void start(void) { puts("start"); }
__attribute__((destructor)) static void end(void) { puts("end"); }

int main(int argc, char** argv) {
  // CHECK: start
  // CHECK-NEXT: 9 word| 3.50|ff|2.5|ab
  struct flags flags;  // only partly defined, which is fine
  flags.high = 9;
  flags.weight = 1.75;
  say("%s|%5.2f|%hhx|%Lg|%.*s\n", flags, argv[argc - 1], heavier(flags).weight, -1, 5.0L / 2, 2, "abc");

  // CHECK-NEXT: 0 1 2 9
  int* numbers = calloc(2, sizeof(int));
  numbers = realloc(numbers, 4 * sizeof(int));
  memcpy(numbers + 1, (int[]){9, 2, 1}, 3 * sizeof(int));
  qsort(numbers, 4, sizeof(int), ascending);
  printf("%d %d %d %d\n", numbers[0], numbers[1], numbers[2], numbers[3]);
  free(numbers);

  // CHECK-NEXT: 6 123-x -x 123 1.414
  char text[8];
  int length = snprintf(text, 4, "%d", 123456);
  strcat(text, "-x");
  printf("%d %s %s %d %.3f\n", length, text, strchr(text, '-'), atoi(text), sqrt(argc));

  // CHECK-NEXT: 7 30
  // CHECK-NEXT: end
  int code = setjmp(handler);
  if (code == 0) dive(50000);
  printf("%d %d\n", code, steps(5));
  exit(3);
}
