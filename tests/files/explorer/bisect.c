// This test fails once the division has become a multiplication, which happens in one function.
// RUN: %minicc -S %s -o out.s --bisect='sh -c "! grep -q mul out.s"' | FileCheck %s
// CHECK:      ; the test first fails after fold-for-machine in 'seventh' of {{.*}}bisect.c
// CHECK-NEXT: ; '{{sh|./my test}}' failed with status 1
// CHECK:      ; before fold-for-machine
// CHECK-NEXT: function @seventh
// CHECK:        udiv
// CHECK:      ; after fold-for-machine
// CHECK-NEXT: function @seventh
// CHECK-NOT:    udiv
// RUN: grep -q mul out.s

// The steps of several files form one sequence. Words reach the test as they are, with no shell.
// RUN: echo 'int other(int x) { return x + 1; }' > other.c
// RUN: printf '#!/bin/sh\ntest "$1" = "a b*" && echo noise && ! grep -q mul bisect.s\n' > 'my test'
// RUN: chmod +x 'my test'
// RUN: %minicc -S other.c %s --bisect="'./my test' 'a b*'" 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=noise

// A pass that every build needs is blamed for what it does only when optimizing.
// RUN: echo 'void g(void); int f(int x) { if (x) return 1; g(); g(); return 2; }' > wrap.c
// RUN: %minicc -O1 -S wrap.c --passes=build-ssa \
// RUN:   --bisect='sh -c "grep -m1 -E \"rsp|push|test|cmp\" wrap.s | grep -E \"rsp|push\""' \
// RUN:   | FileCheck %s --check-prefix=REQUIRED
// REQUIRED: ; the test first fails after frame in 'f'

// RUN: not %minicc %s --bisect=./a.out 2>&1 | FileCheck %s --check-prefix=PASSES
// PASSES: error: the test passes, so there is nothing to bisect
// RUN: not %minicc %s --bisect=./absent 2>&1 | FileCheck %s --check-prefix=ALWAYS
// ALWAYS: error: the test fails with no optimization too, so no pass is to blame: cannot run './absent'
// RUN: not %minicc %s --bisect='./a.out | grep 1' 2>&1 | FileCheck %s --check-prefix=SHELL
// SHELL: error: no shell runs the test of '--bisect'
// RUN: not %minicc %s --run --bisect=true 2>&1 | FileCheck %s --check-prefix=NO-FILE
// NO-FILE: error: '--bisect' needs an output file
// RUN: not %minicc %s --bisect=' ' 2>&1 | FileCheck %s --check-prefix=EMPTY
// EMPTY: error: '--bisect' needs a command
// RUN: echo 'int f(void) { return x; }' > bad.c
// RUN: not %minicc -c bad.c --bisect=false 2>&1 | FileCheck %s --check-prefix=BAD --implicit-check-not=error
// BAD: bad.c:1:22: error:

int first(int x) { return x + 1; }
unsigned seventh(unsigned x) { return x / 7; }
int main(void) { return first(-1); }
