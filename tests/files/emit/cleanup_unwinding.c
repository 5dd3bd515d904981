// Under -fexceptions an unwinder runs the cleanups of each frame, from the inside out, once each.

// RUN: for level in -O0 -O1 -O2; do \
// RUN:   for flags in "" "-g -fPIC -fno-plt -fcf-protection -fstack-protector-all" "-ffunction-sections -Wl,--gc-sections"; do \
// RUN:   %minicc --verify-each $level $flags -fexceptions -pthread %s -o t && ./t | FileCheck %s || exit 1; done; done
// RUN: %minicc -O2 -fexceptions -S %s -o t.s && gcc -pthread -static t.s -o t && ./t | FileCheck %s
// RUN: for pass in lower-abi inline select regalloc frame; do \
// RUN:   %minicc -O2 -fexceptions --emit=mir --stop-after=$pass %s -o t.mir && \
// RUN:   %minicc -O2 --verify-each -pthread t.mir -o t && ./t | FileCheck %s || exit 1; done
// RUN: not %minicc -fexceptions --emit=nasm %s 2>&1 | grep 'cannot express cleanups'

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#ifndef __EXCEPTIONS
#error
#endif

#define CLEANUP(function) __attribute__((cleanup(function)))

static void show(int* n) { printf(" %d", *n); }
static void show_first(void* array) { show(array); }
static void show_and_leave(int* n) { show(n); pthread_exit(0); }
struct large { long words[8]; };
static struct large show_with_result(int* n) { show(n); return (struct large){{1}}; }
static int leave(void) { pthread_exit(0); }
int (*volatile maybe_leave)(void) = leave;

static inline void inlined(int n) {
  int inner CLEANUP(show) = n;
  inner++;
  maybe_leave();
  inner = -1;
}

// CHECK: nested: 9 4 2 1 .
static void* nested(void* unused) {
  int a CLEANUP(show) = 1;
  { int gone CLEANUP(show) = 9; }
  for (int b CLEANUP(show) = 0; b < 5; b++) {
    if (b == 2) inlined(3);
  }
  return 0;
}

// CHECK-NEXT: in_initializer: 1 .
static void* in_initializer(void* unused) {
  int a CLEANUP(show) = 1;
  int b CLEANUP(show) = maybe_leave();
  return 0;
}

// CHECK-NEXT: in_cleanup: 3 2 1 .
static void* in_cleanup(void* unused) {
  int a CLEANUP(show) = 1;
  int b CLEANUP(show_and_leave) = 2;
  int c CLEANUP(show) = 3;
  return 0;
}

// CHECK-NEXT: odd_frame: 3 2 1 .
static void* odd_frame(void* null) {
  _Alignas(256) int a CLEANUP(show) = 1;
  int b[(long)null + 100] CLEANUP(show_first);
  b[0] = 2;
  int c CLEANUP(show_with_result) = 3;
  __asm__ volatile("nop");
  return (void*)(long)maybe_leave();
}

// CHECK-NEXT: jumped_into: 3 2 1 .
static void* jumped_into(void* null) {
  int a CLEANUP(show) = 1;
  switch ((long)null) {
    int b CLEANUP(show);
    case 0:
      if (!null) goto inside;
      {
        int c CLEANUP(show) = -1;
      inside:
        c = 3;
      }
      b = 2;
      maybe_leave();
  }
  return 0;
}

// CHECK-NEXT: cancelled: 7 .
static void* cancelled(void* unused) {
  int n = 7;
  pthread_cleanup_push(show_first, &n);
  pthread_cancel(pthread_self());
  pause();
  pthread_cleanup_pop(0);
  return 0;
}

static void run(const char* name, void* function(void*)) {
  pthread_t thread;
  printf("%s:", name);
  pthread_create(&thread, 0, function, 0);
  pthread_join(thread, 0);
  puts(" .");
}

int main(void) {
#define RUN(function) run(#function, function)
  RUN(nested), RUN(in_initializer), RUN(in_cleanup), RUN(odd_frame);
  RUN(jumped_into), RUN(cancelled);
}
