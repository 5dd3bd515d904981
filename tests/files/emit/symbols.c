// Each symbol has its binding, visibility, type, size and section, in all three outputs.

// RUN: %minicc -O0 -fcommon -c %s -o direct.o
// RUN: %minicc -O0 -fcommon --emit=asm %s -o - | as --fatal-warnings -o gas.o
// RUN: %minicc -O0 -fcommon --emit=nasm %s -o t.asm && nasm -Werror -felf64 t.asm -o nasm.o
// RUN: for o in direct gas nasm; do objdump -t $o.o | FileCheck %s || exit 1; done
// RUN: for o in direct gas nasm; do readelf -SW $o.o | FileCheck %s --check-prefix=SECTION || exit 1; done
// RUN: for o in direct gas; do readelf -SW $o.o | FileCheck %s --check-prefix=MERGED || exit 1; done

// CHECK-DAG: g O .data 0000000000000004 initialized
int initialized = 1;
// CHECK-DAG: l O .bss 0000000000000190 zeroed
static int zeroed[100];
// CHECK-DAG: *COM* 0000000000000008 tentative
long tentative;
// CHECK-DAG: g O .rodata 0000000000000002 constant
const short constant = 2;
// CHECK-DAG: g O .data.rel.ro 0000000000000008 relocated
int* const relocated = &initialized;
// CHECK-DAG: g .tdata 0000000000000004 mine
_Thread_local int mine = 3;
// CHECK-DAG: g .tbss 0000000000000004 blank
_Thread_local int blank;
// CHECK-DAG: w O .data 0000000000000004 feeble
__attribute__((weak)) int feeble = 4;
// CHECK-DAG: g O .data 0000000000000004 .hidden unseen
__attribute__((visibility("hidden"))) int unseen = 5;
// CHECK-DAG: g O .data 0000000000000004 other_name
extern int other_name __attribute__((alias("initialized")));
// CHECK-DAG: g O table 0000000000000004 entry
__attribute__((section("table"))) const int entry = 6;
// CHECK-DAG: g O table 0000000000000004 writable_entry
__attribute__((section("table"))) int writable_entry;
// CHECK-DAG: w *UND* 0000000000000000 perhaps
__attribute__((weak)) void perhaps(const char*, int*, double);

// CHECK-DAG: l F .text {{0*[1-9a-f][0-9a-f]*}} early
__attribute__((constructor(200))) static void early(void) { perhaps("text", zeroed, 1.5); }
// CHECK-DAG: g F .text.cold {{0*[1-9a-f][0-9a-f]*}} .protected rare
__attribute__((section(".text.cold"), visibility("protected"), destructor)) void rare(void) {}

// SECTION-DAG: table PROGBITS {{.*}} WA
// SECTION-DAG: .text.cold PROGBITS {{.*}} AX
// SECTION-DAG: .tbss NOBITS {{.*}} WAT
// SECTION-DAG: .init_array.00200 INIT_ARRAY {{.*}} WA
// SECTION-DAG: .fini_array FINI_ARRAY {{.*}} WA
// SECTION-DAG: .note.GNU-stack PROGBITS {{[0-9a-f]+ [0-9a-f]+}} 000000 00 0 0 1
// MERGED-DAG: .rodata.str1.1 PROGBITS {{.*}} 01 AMS
// MERGED-DAG: .rodata.cst8 PROGBITS {{.*}} 08 AM
