// Flags that say where functions and data go.

// RUN: for level in -O0 -O2; do %minicc $level -falign-functions=100 -c %s -o t.o && nm t.o \
// RUN:   | FileCheck %s --check-prefix=ALIGNED || exit 1; done
// ALIGNED: 0000000000000080 T second

// RUN: %minicc -fno-zero-initialized-in-bss -c %s -o t.o && nm t.o | FileCheck %s --check-prefix=STORED
// STORED: B implied
// STORED: D zero
// RUN: %minicc -c %s -o t.o && nm t.o | grep 'B zero'

// Without unwind tables, a debugger still gets the rules.
// RUN: off="-fno-asynchronous-unwind-tables -fno-unwind-tables"; \
// RUN: frames() { %minicc "$@" -c %s -o t.o && %minicc "$@" -S %s -o t.s && as t.s -o u.o && \
// RUN:   echo $(readelf -SW t.o u.o | grep -oE ' \.(eh|debug)_frame') .; }; \
// RUN: { frames; frames $off; frames $off -g; frames $off -funwind-tables; frames $off -fexceptions; } \
// RUN:   | FileCheck %s --match-full-lines --check-prefix=FRAMES
// FRAMES:      .eh_frame .eh_frame .
// FRAMES-NEXT: .
// FRAMES-NEXT: .debug_frame .debug_frame .
// FRAMES-NEXT: .eh_frame .eh_frame .
// FRAMES-NEXT: .eh_frame .eh_frame .

int implied;
int zero = 0;
int first(void) { return 1; }
int second(void) { return first() + 1; }
