// With a section for each function and datum, the linker drops what nothing needs, along with its
// tables, its unwind rules and its references.

// RUN: for level in -O0 -O2; do for linker in bfd gold lld; do for kind in -c -S; do \
// RUN:   out=t.o; test $kind = -c || out=t.s; \
// RUN:   %minicc $level -g -fexceptions -ffunction-sections -fdata-sections $kind %s -o $out && \
// RUN:   gcc -fuse-ld=$linker -Wl,--gc-sections $out -o t && ./t && nm t | not grep unused && \
// RUN:   strip t && not grep 'unused text' t || exit 1; done; done; done
// RUN: %minicc -O2 -ffunction-sections -fdata-sections -c %s -o t.o && readelf -SW t.o | FileCheck %s
// RUN: %minicc -O2 -ffunction-sections -c %s -o t.o && readelf -SW t.o | not grep -F .data.used

// CHECK-DAG: .text.unused_switch PROGBITS {{.*}} AX
// CHECK-DAG: .rodata.unused_switch PROGBITS {{.*}} A
// CHECK-DAG: .data.used PROGBITS {{.*}} WA
// CHECK-DAG: .bss.unused_zeros NOBITS
// CHECK-DAG: .rodata.unused_constant PROGBITS
// CHECK-DAG: .data.rel.ro.unused_pointer PROGBITS
// CHECK-DAG: .tdata.unused_per_thread PROGBITS {{.*}} WAT
// CHECK-DAG: mine PROGBITS

int missing(const char*);
void missing_cleanup(int*);

int used = 3;
char unused_zeros[100];
const int unused_constant = 4;
int (*const unused_pointer)(const char*) = missing;
_Thread_local int unused_per_thread = 5;
__attribute__((section("mine"))) int unused_placed = 6;

int unused_switch(int n) {
  __attribute__((cleanup(missing_cleanup))) int guard = 0;
  switch (n) {
    case 0: missing("unused text");
    case 1: missing(0);
    case 2: missing(0);
    case 3: missing(0);
    case 4: missing(0);
    case 5: missing(0);
  }
  return 0;
}

static __attribute__((noinline)) int choose(int n) {
  switch (n) {
    case 0: used += 1;
    case 1: used *= 2;
    case 2: used ^= 3;
    case 3: used += 4;
    case 4: used *= 5;
    case 5: used -= 6;
  }
  return used;
}

int main(void) { return choose(used) != 29; }
