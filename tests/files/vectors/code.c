// Vectors stay in registers, and the usual idioms are one instruction.
// RUN: %minicc -O2 -mavx2 -S %s -o - | grep -v '^\s*\.' | FileCheck %s
// RUN: %minicc -O0 -mavx2 -S %s -o - | FileCheck %s --check-prefix=PLAIN
// RUN: %minicc -O2 -mavx2 --validate -c %s -o %t.o
// RUN: %minicc -O2 -mavx2 --stop-after=select %s -o %t.mir && %minicc --passes= --emit=mir %t.mir | diff - %t.mir
#include <immintrin.h>

// PLAIN-NOT: call
// PLAIN: vpaddusb

// CHECK-LABEL: brighter:
// CHECK-NEXT: vpaddusb (%rdi), %ymm0, %ymm0
// CHECK-NEXT: ret
__m256i brighter(__m256i x, const __m256i *p) { return _mm256_adds_epu8(x, _mm256_loadu_si256(p)); }

// CHECK-LABEL: reversed:
// CHECK-NEXT: vpshufd $27, %xmm0, %xmm0
// CHECK-NEXT: ret
__v4si reversed(__v4si x) { return (__v4si){x[3], x[2], x[1], x[0]}; }

// CHECK-LABEL: through_union:
// CHECK-NEXT: vpextrd $2, %xmm0, %eax
// CHECK-NEXT: ret
int through_union(__m128i x) {
  union { __m128i whole; int lanes[4]; } both = {x};
  return both.lanes[2];
}

// CHECK-LABEL: in_array:
// CHECK-NOT: %rsp
// CHECK: ret
__m256i in_array(__m256i x, __m256i y) {
  __m256i rows[4] = {x, y, x ^ y, x + y};
  return rows[2] - rows[3];
}

// The sum stays in its register.
// CHECK-LABEL: dot:
// CHECK-NOT: vmovaps
// CHECK: vfmadd231ps ({{.*}}), %ymm{{.}}, %ymm0
__attribute__((target("fma"))) __m256 dot(const __m256 *a, const __m256 *b, long n, __m256 sum) {
  do sum = _mm256_fmadd_ps(*a++, *b++, sum);
  while (--n);
  return sum;
}
