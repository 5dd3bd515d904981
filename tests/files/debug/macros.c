// With -g3 a debugger knows each macro, where it is defined.

// RUN: printf '#define FROM_HEADER 7\n#include "inner.h"\n#define LATER 8\n' > outer.h
// RUN: echo '#define INNER 9' > inner.h
// RUN: for flags in -g3 '-gdwarf-4 -g3' '-g3 -gz'; do \
// RUN:   %minicc $flags -I. -DGIVEN=5 %s -o prog && llvm-dwarfdump-19 --verify prog && \
// RUN:   gdb -nx -batch -ex 'b first' -ex 'b main' -ex run -ex 'p TWICE(GIVEN)' -ex 'p VALUE' \
// RUN:     -ex c -ex 'p VALUE + LATER' -ex 'info macro INNER' ./prog 2>&1 | FileCheck %s || exit 1; done
// CHECK: $1 = 10
// CHECK: $2 = 2
// CHECK: $3 = 9
// CHECK: Defined at {{.*}}inner.h:1
// CHECK-NEXT: included at {{.*}}outer.h:2
// CHECK-NEXT: included at {{.*}}macros.c:[[#@LINE+20]]

// RUN: readelf -tW prog | grep COMPRESSED
// RUN: %minicc -g -gz -I. -c %s -o small.o && readelf -tW small.o | grep COMPRESSED
// RUN: for flags in -g '-g3 -g2' '-g -gz=zlib -gz=none' '-g -gz=zstd -gz=none' -ggdb; do \
// RUN:   %minicc $flags -I. -c %s -o plain.o && readelf -tW plain.o | not grep 'COMPRESSED\|macro' || exit 1; done

// Preprocessed text keeps the definitions, and they are not applied to it a second time.
// RUN: %minicc -g3 -I. -E %s -o macros.i && grep '#define INNER' macros.i
// RUN: %minicc -g3 macros.i -o again && ./again

// RUN: %minicc -O2 -I. -frecord-gcc-switches -c %s -o recorded.o
// RUN: readelf -p .GCC.command.line recorded.o | grep 'minicc -O2 -frecord-gcc-switches$'

int count;
#define count (count + 1)
#define TWICE(x) ((x) * 2)
#define VALUE 1

// The header comes after the source's own definitions.
#include "outer.h"

int first(void) { return VALUE; }

#undef VALUE
#define VALUE 2

int main(void) { return first() - count; }
