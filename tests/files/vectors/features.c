// The selector uses what the features allow, and nothing else.
// RUN: %minicc -O2 -march=x86-64-v3 -S %s -o - | FileCheck %s
// RUN: %minicc -O2 -S %s -o - | FileCheck %s --check-prefix=PLAIN
// RUN: %minicc -O2 -mno-bmi2 -mno-avx -march=haswell -S %s -o - | FileCheck %s --check-prefix=LESS
// RUN: %minicc -O2 -mfma -ffp-contract=off -S %s -o - | FileCheck %s --check-prefix=APART
// RUN: %minicc -O2 -mfma -std=c11 -S %s -o - | FileCheck %s --check-prefix=APART
// RUN: not %minicc -march=armv8-a -c %s 2>&1 | FileCheck %s --check-prefix=PROCESSOR
// RUN: not %minicc -mavx9000 -c %s 2>&1 | FileCheck %s --check-prefix=FEATURE

// PROCESSOR: -march names an unknown processor, 'armv8-a'
// FEATURE: unknown option '-mavx9000'
// PLAIN-NOT: {{popcnt|lzcnt|tzcnt|shlx|rorx|andn|blsr|bzhi|movbe|%ymm|vadd|vfm}}
// LESS: popcnt
// LESS-NOT: {{shlx|rorx|vadd|vfm}}
// APART-NOT: vfm

// CHECK: popcnt %rdi
int ones(unsigned long x) { return __builtin_popcountl(x); }
// CHECK: lzcnt %edi
int leading(unsigned x) { return __builtin_clz(x); }
// CHECK: tzcnt %edi
int trailing(unsigned x) { return __builtin_ctz(x); }
// CHECK: shlx %rsi, %rdi, %rax
long shift(long x, int n) { return x << (n & 63); }
// CHECK: rorx $25, %edi, %eax
unsigned rotate(unsigned x) { return x << 7 | x >> 25; }
// CHECK: andn %esi, %edi, %eax
unsigned without(unsigned x, unsigned y) { return ~x & y; }
// CHECK: blsr %edi, %eax
unsigned rest(unsigned x) { return x & (x - 1); }
// CHECK: bzhi %esi, %edi, %eax
unsigned low(unsigned x, int n) { return x & ((1U << n) - 1); }
// CHECK: movbe (%rdi), %eax
unsigned big_endian(const unsigned *p) { return __builtin_bswap32(*p); }
// CHECK: vsubsd %xmm2, %xmm1, %xmm0
double difference(double unused, double a, double b) { return a - b; }
// CHECK: vfmadd{{...}}sd
double fused(double a, double b, double c) { return a * b + c; }
// CHECK-LABEL: trailing_or_width:
// CHECK:         tzcnt %rdi, %rax
// CHECK-NEXT:    ret
int trailing_or_width(unsigned long x) { return x ? __builtin_ctzl(x) : 64; }
// CHECK-LABEL: leading_or_less:
// CHECK:         cmov
int leading_or_less(unsigned long x) { return x ? __builtin_clzl(x) : 32; }
#pragma STDC FP_CONTRACT OFF
// CHECK-LABEL: apart:
// CHECK:         vmulsd
double apart(double a, double b, double c) { return a * b + c; }
