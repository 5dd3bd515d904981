// Each kind of stack protector guards the functions that gcc's does.

// RUN: guarded() { %minicc --verify-each -S "$@" %s -o - \
// RUN:   | awk '/^[a-z_]+:/ { name = $1 } /call.*__stack_chk_fail/ { printf "%%s", name } END { print "." }'; }; \
// RUN: for level in -O0 -O2; do { \
// RUN:   guarded $level; \
// RUN:   guarded $level -fstack-protector-explicit; \
// RUN:   guarded $level -fstack-protector; \
// RUN:   guarded $level -fstack-protector --param ssp-buffer-size=4; \
// RUN:   guarded $level -fstack-protector-strong; \
// RUN:   guarded $level -fstack-protector-all; \
// RUN:   guarded $level -fstack-protector-all -fno-stack-protector; \
// RUN: } | FileCheck --match-full-lines %s || exit 1; done

// CHECK:      .
// CHECK-NEXT: asked:.
// CHECK-NEXT: asked:buffer:nested:variable:.
// CHECK-NEXT: asked:buffer:nested:variable:short_buffer:.
// CHECK-NEXT: asked:buffer:nested:variable:short_buffer:numbers:address:.
// CHECK-NEXT: asked:buffer:nested:variable:short_buffer:numbers:address:plain:.
// CHECK-NEXT: .

// RUN: %minicc -fstack-protector-strong -dM -E %s | grep -x '#define __SSP_STRONG__ 3'
// RUN: %minicc -dM -E %s | not grep __SSP

void use(void*);

__attribute__((stack_protect)) int asked(int x) { return x; }
void buffer(void) { char text[8]; use(text); }
void nested(void) { struct { int n; union { char text[2][4]; } inner[1]; } s; use(&s); }
void variable(int n) { long numbers[n]; use(numbers); }
void short_buffer(void) { char text[4]; use(text); }
void numbers(void) { int numbers[16]; use(numbers); }
void address(void) { int n; use(&n); }
int plain(int x) { return x; }
__attribute__((no_stack_protector)) void declined(void) { char text[64]; use(text); }
