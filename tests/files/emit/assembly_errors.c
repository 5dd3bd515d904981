// A fault in assembly code is reported at the statement that holds it, and nothing is written.

// RUN: not %minicc -c -DCASE=1 %s -o t.o 2>&1 | FileCheck %s --check-prefix=MNEMONIC
// RUN: not %minicc -c -DCASE=2 %s -o t.o 2>&1 | FileCheck %s --check-prefix=MODIFIER
// RUN: not %minicc -c -DCASE=3 %s -o t.o 2>&1 | FileCheck %s --check-prefix=TOP
// RUN: not %minicc -c -DCASE=4 %s -o t.o 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: not %minicc -c -DCASE=5 %s -o t.o 2>&1 | FileCheck %s --check-prefix=LABEL
// RUN: not %minicc --emit=nasm %s -o t.o 2>&1 | FileCheck %s --check-prefix=NASM
// RUN: test ! -e t.o

void f(int x) {
  // NASM: assembly_errors.c:[[#@LINE+1]]:{{[0-9]+}}: error: NASM output cannot express inline assembly
  __asm__("nop");
#if CASE == 1
  // MNEMONIC: assembly_errors.c:[[#@LINE+1]]:{{[0-9]+}}: error: in assembly: invalid instruction mnemonic 'frob': 'frob $7'
  __asm__("nop\n\tfrob %0" ::"i"(7));
#elif CASE == 2
  // MODIFIER: assembly_errors.c:[[#@LINE+1]]:{{[0-9]+}}: error: '%c0' in inline assembly has a modifier that does not suit its operand
  __asm__("push %c0" ::"r"(x));
#elif CASE == 5
  // LABEL: error: in assembly: Undefined temporary symbol
  __asm__("jmp 1f");
#endif
  __asm__("nop");
}

#if CASE == 3
// TOP: assembly_errors.c:[[#@LINE+1]]:{{[0-9]+}}: error: in assembly: unknown directive: '.frob'
__asm__(".frob");
#elif CASE == 4
__asm__("twice: ret");
// TWICE: assembly_errors.c:[[#@LINE+1]]:{{[0-9]+}}: error: 'twice' is already defined by assembly code
int twice = 1;
#endif
