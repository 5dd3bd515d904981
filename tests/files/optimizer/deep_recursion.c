// A helper's buffer does not become a part of each level of a recursion.
// RUN: for level in "" -O1 -O2; do %minicc $level %s -o %t && (ulimit -s 8192 && %t) || exit 1; done
#include <stdio.h>

static void note(int n) {
  char text[512];
  snprintf(text, sizeof text, "%d", n);
}
static void note_too(int n) {
  char text[512];
  snprintf(text, sizeof text, "%x", n);
}

volatile int last;
int odd(int n);
__attribute__((noinline)) int even(int n) {
  note(n);
  return n ? last = odd(n - 1) : 0;
}
__attribute__((noinline)) int odd(int n) {
  note_too(n);
  return n ? last = even(n - 1) : 0;
}
int main(void) { return even(50000); }
