// RUN: %minicc -E -P %s | FileCheck --implicit-check-not=wrong %s

#if -1 < 0u || 1 << 40 != 0x10000000000 || -7 / 2 != -3 || -7 % 2 != -1 || ~0u >> 63 != 1
wrong arithmetic
#endif
#if 0 && 1 / 0 || (1 ? 0 : 1 / 0) || (1 ? -1 : 0u) < 0 || 0x80000000 < -1
wrong evaluation
#endif
#if '\377' > 0 || 'ab' != 0x6162 || L'\xffff' != 65535 || 0b101 != 5 || unknown
wrong constants
#endif
#define HAS_LINE defined(__LINE__)
#if !HAS_LINE || defined unknown || !__has_include(<stddef.h>) || __has_include("no/such.h")
wrong queries
#endif

#if 0
#error "isn't reached
#unknown
/*
#else
*/
"/*"
#if 1
#else
wrong nesting
#endif
#elifndef HAS_LINE
wrong branch
  %: /* digraph */ elif 1
taken
#elif 1 / 0
wrong branch
#else
wrong branch
#endif
// CHECK: taken
