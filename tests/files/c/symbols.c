// Attributes and pragmas that only a linker or a message shows.
// RUN: %minicc -O2 -fcommon -c %s -o %t.o 2> messages && nm %t.o | FileCheck %s
// RUN: FileCheck %s --check-prefix=MESSAGE --implicit-check-not=quiet < messages
// RUN: %minicc -O2 --stop-after=fold %s 2>&1 | FileCheck %s --check-prefix=MIR
// RUN: echo '#pragma GCC error "stop"' | not %minicc -fsyntax-only - 2>&1 | grep 'error: stop'
// RUN: printf '#pragma GCC system_header\nint *p = 1;\n' > system.h
// RUN: echo '#include "system.h"' | %minicc -Werror -fsyntax-only -
// RUN: sed 1d system.h | not %minicc -Werror -fsyntax-only -

// CHECK-NOT: a_inline
extern inline __attribute__((gnu_inline)) int a_inline(void) { return 1; }
// CHECK: B b_own
int b_own __attribute__((nocommon));
// CHECK: W c_weak
#pragma weak c_weak
void c_weak(void) {}
// CHECK: T d_new
#pragma redefine_extname d_old d_new
void d_old(void) {}

// MIR-LABEL: function @stops
// MIR-NEXT: :
// MIR-NEXT: call {{.*}}@ends
// MIR-NEXT: unreachable
__attribute__((_Noreturn)) void ends(void);
int stops(void) { return ends(), 1; }
// MIR: function @resumes{{.*}} calls_setjmp
__attribute__((returns_twice)) int forks(void);
int resumes(void) { return forks(); }

// MESSAGE: warning: loud
#pragma GCC warning "loud"
#pragma GCC diagnostic ignored "-Wcpp"
#warning quiet
