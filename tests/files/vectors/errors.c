// RUN: not %minicc -fsyntax-only %s 2>&1 | grep error: | FileCheck %s
// RUN: not %minicc -DLATE=1 -c %s 2>&1 | FileCheck %s --check-prefix=FEATURE
// RUN: not %minicc -DLATE=2 -c %s 2>&1 | FileCheck %s --check-prefix=CONSTANT
// RUN: not %minicc -DLATE=3 -c %s 2>&1 | FileCheck %s --check-prefix=CALL
#include <immintrin.h>

#if LATE == 1
// FEATURE: errors.c:[[@LINE+1]]:{{.*}}'_mm_shuffle_epi8' needs ssse3, which 'f' may not use
__m128i f(__m128i x) { return _mm_shuffle_epi8(x, x); }
#elif LATE == 2
// CONSTANT: errors.c:[[@LINE+1]]:{{.*}}the last operand of 'pshufd' must be a constant
__m128i f(__m128i x, int n) { return _mm_shuffle_epi32(x, n); }
#elif LATE == 3
__attribute__((target("avx"))) void wide(__m256 x);
// CALL: errors.c:[[@LINE+1]]:{{.*}}passes a vector of 32 bytes in a register, which needs avx
void f(__m256 *p) { wide(*p); }
#else
void f(__v4si i, __v4sf x, __v8hi h, long n) {
  // CHECK: :[[@LINE+1]]:{{.*}}invalid operands to binary +
  i + x;
  // CHECK: :[[@LINE+1]]:{{.*}}invalid operands to binary *
  h * n;
  // CHECK: :[[@LINE+1]]:{{.*}}invalid operands to binary &
  x & x;
  // CHECK: :[[@LINE+1]]:{{.*}}incompatible types
  x = i;
  // CHECK: :[[@LINE+1]]:{{.*}}which has another size
  (long)i;
  // CHECK: :[[@LINE+1]]:{{.*}}a scalar is required
  if (i) return;
  // CHECK: :[[@LINE+1]]:{{.*}}a constant from -1 to 7
  __builtin_shufflevector(i, i, 0, 8);
  // CHECK: :[[@LINE+1]]:{{.*}}a vector of integers
  __builtin_shuffle(x, x);
  // CHECK: :[[@LINE+1]]:{{.*}}the same number of lanes
  __builtin_convertvector(h, __v4sf);
  // CHECK: :[[@LINE+1]]:{{.*}}a string that names a feature
  __builtin_cpu_supports("neon");
}
// CHECK: :[[@LINE+1]]:{{.*}}must list "default" once
__attribute__((target_clones("avx2"))) void g(void);
#endif
