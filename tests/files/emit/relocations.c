// References take the relocations that the psABI gives them, in an executable and in a library.

// RUN: %minicc -O0 -c %s -o t.o && objdump -dr t.o | FileCheck %s --check-prefixes=CHECK,PIE
// RUN: %minicc -O0 -S %s -o - | as -o t.o && objdump -dr t.o | FileCheck %s --check-prefixes=CHECK,PIE
// RUN: %minicc -O0 -fPIC -c %s -o t.o && objdump -dr t.o | FileCheck %s --check-prefixes=CHECK,PIC
// RUN: %minicc -O0 -fPIC -S %s -o - | as -o t.o && objdump -dr t.o | FileCheck %s --check-prefixes=CHECK,PIC

extern int shared;
extern _Thread_local int own;
void outside(void);
static int private[4];
static void inside(void) {}

// CHECK-LABEL: <calls>:
// CHECK: R_X86_64_PLT32 outside-0x4
// CHECK: call {{.*}} <inside>
// CHECK-NOT: R_X86_64
void calls(void) {
  outside();
  inside();
}

// CHECK-LABEL: <function_address>:
// CHECK: R_X86_64_REX_GOTPCRELX outside-0x4
void* function_address(void) { return outside; }

// CHECK-LABEL: <data>:
// PIE: R_X86_64_PC32 shared-0x4
// PIC: R_X86_64_REX_GOTPCRELX shared-0x4
int data(void) { return shared; }

// The immediate comes after the displacement, so the addend is 12 - 8.
// CHECK-LABEL: <immediate>:
// CHECK: R_X86_64_PC32 .bss+0x4
void immediate(void) { private[3] = 1000; }

// CHECK-LABEL: <thread>:
// PIE: mov %fs:0x0,
// PIE: R_X86_64_GOTTPOFF own-0x4
// PIC: 66 48 8d 3d 00 00 00
// PIC: R_X86_64_TLSGD own-0x4
// PIC: 66 66 48 e8 00 00 00
// PIC: R_X86_64_PLT32 __tls_get_addr-0x4
int thread(void) { return own; }
