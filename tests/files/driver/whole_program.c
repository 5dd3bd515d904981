// -fwhole-program exports only `main` and what asks to be, unless the program is made at link time.

// RUN: for level in -O0 -O2; do %minicc $level -fwhole-program -c %s -o whole.o && \
// RUN:   nm whole.o | FileCheck %s && %minicc whole.o -o whole && ./whole || exit 1; done
// CHECK: b counter
// CHECK: t helper
// CHECK: T kept
// CHECK: T main
// CHECK: T shown

// RUN: for flags in -flto -flto=auto -fno-whole-program; do \
// RUN:   %minicc -fwhole-program $flags -c %s -o part.o && nm part.o | grep 'T helper' || exit 1; done

int counter;
int helper(void);
__attribute__((externally_visible)) int shown(void) { return helper(); }
__attribute__((used)) int kept(void) { return 0; }
int helper(void) { return ++counter; }
int main(void) { return shown() - counter; }
