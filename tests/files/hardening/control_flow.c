// -fcf-protection marks each place where an indirect branch may land, and says so in a note.

// RUN: for level in -O0 -O2; do %minicc $level -fcf-protection -S %s -o - | FileCheck %s || exit 1; done
// RUN: %minicc -O2 -fcf-protection %s -o t && ./t
// RUN: %minicc -O2 -fcf-protection -DBUILTINS %s -o t && ./t
// RUN: %minicc -O2 -fcf-protection=return -S %s -o - | not grep -E 'endbr|notrack'
// RUN: %minicc -O2 -fcf-protection -mmanual-endbr -S %s -o - | FileCheck %s --check-prefix=MANUAL

// RUN: printf '#include <cet.h>\nf: _CET_ENDBR\nret\n' > by_hand.S
// RUN: for kind in full branch return none; do for source in %s by_hand.S; do \
// RUN:   %minicc -fcf-protection=$kind -c $source -o t.o && echo "$kind" $(readelf -n t.o | grep -o 'x86 feature.*') \
// RUN:     $(%minicc -fcf-protection=$kind -dM -E $source | grep __CET__); done; done | uniq \
// RUN:   | FileCheck --match-full-lines --check-prefix=NOTE %s
// NOTE:      full x86 feature: IBT, SHSTK #define __CET__ 3
// NOTE-NEXT: branch x86 feature: IBT #define __CET__ 1
// NOTE-NEXT: return x86 feature: SHSTK #define __CET__ 2
// NOTE-NEXT: none

// RUN: %minicc -fcf-protection --emit=mir %s -o t.mir && %minicc --emit=nasm t.mir -o t.asm && nasm -felf64 t.asm
// RUN: ld -r -z cet-report=error t.o -o all.o && objdump -d all.o | grep notrack

#include <setjmp.h>

jmp_buf back;
volatile int sink;

// CHECK-LABEL: table:
// CHECK-NEXT: .cfi_startproc
// CHECK-NEXT: endbr64
// CHECK: notrack jmp *%r
// CHECK-NOT: endbr64
// MANUAL-LABEL: table:
// MANUAL-NOT: endbr64
void table(int n) {
  switch (n) {
    case 0: sink = 3;
    case 1: sink = 1;
    case 2: sink = 4;
    case 3: sink = 5;
    case 4: sink = 9;
    case 5: sink = 2;
  }
}

// CHECK-LABEL: computed:
// CHECK: endbr64
// CHECK-NOT: notrack
// CHECK: .L.label.{{[0-9]+}}:
// CHECK-NEXT: endbr64
// CHECK: .L.label.{{[0-9]+}}:
// CHECK-NEXT: endbr64
// MANUAL-LABEL: computed:
// MANUAL-NEXT: .cfi_startproc
// MANUAL-NEXT: endbr64
__attribute__((cf_check)) int computed(int n) {
  static void* const labels[] = {&&zero, &&one};
  goto* labels[n];
zero:
  return sink;
one:
  return 1;
}

// CHECK-LABEL: unmarked:
// CHECK-NOT: endbr64
// CHECK: ret
__attribute__((nocf_check)) int unmarked(void) { return 7; }

typedef int Unmarked(void) __attribute__((nocf_check));
Unmarked* volatile by_typedef = unmarked;
int (*volatile by_attribute)(void) __attribute__((nocf_check)) = unmarked;

// CHECK-LABEL: untracked:
// CHECK: notrack call *%r
// CHECK: notrack call *%r
int untracked(void) {
  sink = by_typedef();
  return by_attribute();
}

// CHECK-LABEL: main:
// CHECK: call _setjmp
// CHECK-NEXT: endbr64
int main(void) {
  if (!setjmp(back)) longjmp(back, 1);
#ifdef BUILTINS
  static void* words[5];
  void jump(void**);
  if (!__builtin_setjmp(words)) jump(words);
#endif
  table(2);
  return computed(0) != 2 || untracked() != 7;
}

#ifdef BUILTINS
__attribute__((noinline)) void jump(void** words) { __builtin_longjmp(words, 1); }
#endif
