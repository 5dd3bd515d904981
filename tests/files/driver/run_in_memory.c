// `--run` needs no linker for a program that uses only the C library. Others still get one.
// RUN: mkdir nothing
// RUN: for level in -O0 -O2; do PATH=$PWD/nothing %minicc $level -fexceptions --run %s -lm -- a b | FileCheck %s || exit 1; done
// RUN: for need in THREAD_LOCAL AT_EXIT OWN_MALLOC; do \
// RUN:   not env PATH=$PWD/nothing %minicc -D$need -fexceptions --run %s -lm -- a b 2>&1 | FileCheck %s --check-prefix=LINKER || exit 1; \
// RUN:   %minicc -D$need -fexceptions --run %s -lm -- a b | FileCheck %s || exit 1; done
// LINKER: cannot run 'ld'
// RUN: not %minicc --run %s 2>&1 | FileCheck %s --check-prefix=NO-LIBRARY
// NO-LIBRARY: undefined reference to `cbrt'

// Several files, of which the strong definition wins.
// RUN: echo '__attribute__((weak)) int answer = 1; int main(void) { return answer != 2; }' > weak.c
// RUN: echo 'int answer = 2;' > strong.c
// RUN: PATH=$PWD/nothing %minicc --run weak.c strong.c

// RUN: echo 'const int c = 1; int main(void) { *(volatile int *)&c = 2; }' > constant.c
// RUN: ulimit -c 0; status=0; %minicc --run constant.c || status=$?; test $status = 139
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef THREAD_LOCAL
_Thread_local
#endif
int order;
static char zeros[1 << 20];
static int (*const say)(const char *) = puts;

#ifdef OWN_MALLOC
void *valloc(size_t size) { return 0; }
#endif

// CHECK: first second
__attribute__((constructor)) static void second(void) { printf("second\n"); }
__attribute__((constructor(200))) static void first(void) { printf("first "); }

static void cleanup(void *unused) { say("unwound"); }
static void *thread(void *unused) {
  __attribute__((cleanup(cleanup))) int variable;
  pthread_exit(0);
}

static void nothing(void) {}

int main(int argc, char **argv) {
  // CHECK-NEXT: 3 b 2 0
  volatile __int128 wide = (__int128)argc << 70;
  fprintf(stdout, "%d %s %g %d\n", (int)(wide / (wide / 3)), argv[2], cbrt(argc + 5), zeros[argc << 18] + order);
  // CHECK-NEXT: unwound
  pthread_t id;
  pthread_create(&id, 0, thread, 0);
  pthread_join(id, 0);
  // The oldest version of this function refuses to allocate.
  // CHECK-NEXT: /
  puts(realpath("/.", 0));
#ifdef AT_EXIT
  atexit(nothing);
#endif
}

// CHECK-NEXT: last
__attribute__((destructor)) static void last(void) { puts("last"); }
