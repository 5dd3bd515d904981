// Under a strict standard, the names of POSIX's functions are the program's to use.
// FLAGS: -std=c11
#include "check.h"

int ffs(int);
char *index(const char *, int);
static int calls;

int main(void) {
  index("text", 't');
  CHECK(calls == 1 && ffs(8) == 42);
}

int ffs(int x) { return 34 + x; }
char *index(const char *text, int letter) { return ++calls, NULL; }
