// With _FORTIFY_SOURCE, glibc stops each overrun from the level on that can see it, and nothing else.
// RUN: for level in 1 2 3; do for O in 1 2; do \
// RUN:   %minicc -O$O -D__OPTIMIZE__ -D_FORTIFY_SOURCE=$level -Werror --verify-each %s -o %t && %t 2>/dev/null || exit 1; \
// RUN: done; done
// RUN: %minicc -O2 -D__OPTIMIZE__ -D_FORTIFY_SOURCE=2 -S %s -o - | FileCheck %s
// RUN: not %minicc -O2 -D__OPTIMIZE__ -D_FORTIFY_SOURCE=2 -DNO_MODE -c %s 2>&1 | grep -q "needs 3 arguments"
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>

// What is known to fit, and what cannot be checked, costs nothing.
// CHECK-LABEL: unchecked:
// CHECK-NOT: _chk
// CHECK: .size
long unchecked(char* to, const char* from, size_t size) {
  long word;
  char small[16];
  memcpy(&word, from, sizeof word);
  memcpy(small, from, size & 15);
  strcpy(to, from);
  memset(to, 0, size);
  return word + read(0, to, size) + read(0, small, sizeof small) + open(from, O_RDONLY);
}

#ifdef NO_MODE
int create(void) { return open("file", O_CREAT); }
#endif

static struct {
  char name[8], rest[56];
} record;
static const char* volatile text = "0123456789";
static volatile size_t ten = 10;
char* volatile kept;

static void whole_array(void) {
  char name[8];
  kept = strcpy(name, text);
}
static void bytes(void) {
  char* name = malloc(8);
  kept = memcpy(name, text, ten);
}
static void formatted(void) {
  char name[8];
  sprintf(name, "%s%g", text, 1.5);
}
static void input(void) {
  char name[8];
  kept = name + read(-1, name, ten);
}
static void descriptor(void) {
  fd_set set;
  FD_SET(ten * 1000, &set);
}
static void one_member(void) { strcpy(record.name, text); }
static void across_members(void) { memcpy(record.name, text, ten); }
static void allocated(void) { kept = memset(malloc(ten), 0, ten + 1); }
static void fitting(void) { snprintf(record.rest, ten, "%d %s", 1, text); }

static sigjmp_buf caught;
static void on_abort(int signal) { siglongjmp(caught, 1); }
static int is_stopped(void (*test)(void)) {
  signal(SIGABRT, on_abort);
  if (sigsetjmp(caught, 1)) return 1;
  test();
  return 0;
}

int main(void) {
  if (!is_stopped(whole_array) || !is_stopped(bytes) || !is_stopped(formatted)) return 1;
  if (!is_stopped(input) || !is_stopped(descriptor)) return 2;
  if (is_stopped(one_member) != (_FORTIFY_SOURCE >= 2)) return 3;
  if (is_stopped(allocated) != (_FORTIFY_SOURCE >= 3)) return 4;
  return is_stopped(across_members) || is_stopped(fitting) || strcmp(record.rest, "1 0123456");
}
