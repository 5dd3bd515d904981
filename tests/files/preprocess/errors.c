// RUN: not %minicc -E %s -o %t 2>&1 | FileCheck --implicit-check-not=error: %s
// RUN: test ! -e %t

// CHECK: errors.c:[[@LINE+1]]:2: error: invalid preprocessing directive #inclde
#inclde <stdio.h>
// CHECK: errors.c:[[@LINE+1]]:16: error: duplicate macro parameter 'a'
#define one(a, a)
// CHECK: errors.c:[[@LINE+1]]:16: error: '#' is not followed by a macro parameter
#define two(a) #b
// CHECK: errors.c:[[@LINE+1]]:15: error: '##' cannot be at either end
#define three ## b
// CHECK: errors.c:[[@LINE+1]]:7: error: division by zero in #if
#if 1 / 0
#else
// CHECK: errors.c:[[@LINE+1]]:1: error: #else after #else
#else
#endif
// CHECK: errors.c:[[@LINE+1]]:1: error: #endif without #if
#endif
// CHECK: errors.c:[[@LINE+1]]:2: error: #error on purpose
#error on purpose

#define join(a, b) a##b
#define outer join(+, /)
// CHECK: errors.c:[[@LINE+3]]:1: error: pasting '+' and '/' does not give a valid token
// CHECK: errors.c:[[@LINE-2]]:9: note: in expansion of macro 'outer'
// CHECK: errors.c:[[@LINE-4]]:9: note: in expansion of macro 'join'
outer
// CHECK: errors.c:[[@LINE+1]]:7: error: macro 'join' takes 2 arguments, but is given 1
join(1)
// CHECK: errors.c:[[@LINE+1]]:9: warning: macro 'outer' redefined
#define outer 2

#pragma GCC poison banned
// CHECK: errors.c:[[@LINE+1]]:1: error: use of poisoned 'banned'
banned
// CHECK: errors.c:[[@LINE+1]]:1: error: unterminated #if
#if 1
