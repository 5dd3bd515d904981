// Objects link with GNU ld, lld and mold, into libraries and executables of each
// kind, and the executable's definitions take the place of the library's.

// RUN: %minicc -g -O2 -fPIC -c %S/inputs/library.c -o library.o
// RUN: %minicc -g -O2 -c %s -o main.o
// RUN: for linker in bfd lld mold; do for kind in -pie -no-pie; do \
// RUN:   link="gcc -fuse-ld=$linker -Wl,--fatal-warnings,--gc-sections,-z,text"; \
// RUN:   $link -shared library.o -o library.so && $link $kind main.o ./library.so -o t && ./t && \
// RUN:   readelf -lW t library.so | FileCheck %s || exit 1; done; done

// In a static executable the linker rewrites the general-dynamic sequences.
// RUN: %minicc -O2 -fPIC -Dreplaceable=other -Dweakly=another -c %S/inputs/library.c -o library.o
// RUN: %minicc -O2 -DSTATIC -c %s -o main.o
// RUN: for linker in bfd lld mold; do gcc -fuse-ld=$linker -static main.o library.o -o t && ./t || exit 1; done

// CHECK-COUNT-2: GNU_STACK {{.*}} RW 0

#include <pthread.h>

extern int counter;
extern _Thread_local int per_thread;
int library_sum(int);
int (*address_of_replaceable(void))(void);

int replaceable(void) { return 2; }
int weakly(void) { return 3; }

static void* in_thread(void* result) {
  *(int*)result = library_sum(0) == 1 && library_sum(2) == 20 && per_thread == 20;
  return 0;
}

int main(void) {
  ++counter;
  ++per_thread;
  if (library_sum(0) != 1 || library_sum(1) != 11 || library_sum(2) != 21) return 1;
  if (library_sum(5) != 'e') return 2;
#ifndef STATIC
  if (library_sum(3) != 2 || library_sum(4) != 3 || address_of_replaceable() != replaceable) return 3;
#endif
  int isFresh = 0;
  pthread_t thread;
  pthread_create(&thread, 0, in_thread, &isFresh);
  pthread_join(thread, 0);
  return !isFresh;
}
