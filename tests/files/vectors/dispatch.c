// One file holds code for several processors, and chooses when it runs.
// RUN: for level in -O0 -O2; do %minicc --verify-each $level %s -o %t && %t > %t.ours || exit; done
// RUN: gcc %s -lm -o %t.gcc && %t.gcc | diff - %t.ours
// RUN: %minicc -O2 -S %s -o %t.s && gcc %t.s -o %t && %t | diff - %t.ours
// RUN: %minicc -O2 -fPIC -shared %s -o %t.so
// RUN: FileCheck %s < %t.s
#include <immintrin.h>
#include <stdio.h>

// CHECK-DAG: vpsadbw {{.*}}%ymm
// CHECK-DAG: vzeroupper
// CHECK-DAG: .type total, @gnu_indirect_function
// CHECK-DAG: popcnt
// CHECK-DAG: lock cmpxchg16b
// CHECK-DAG: prefetchnta 64(
// CHECK-DAG: roundsd $9
__attribute__((target("avx2"))) static int wide(const unsigned char *p) {
  __m256i sums = _mm256_sad_epu8(_mm256_loadu_si256((const __m256i *)p), _mm256_setzero_si256());
  return (int)(sums[0] + sums[1] + sums[2] + sums[3]);
}

static int plain(const unsigned char *p) {
  int sum = 0;
  __builtin_prefetch(p + 64, 0, 0);
  for (int i = 0; i < 32; i++) sum += p[i];
  return sum;
}

static int (*choose(void))(const unsigned char *) {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") ? wide : plain;
}

int total(const unsigned char *) __attribute__((ifunc("choose")));

__attribute__((target_clones("default", "popcnt", "avx2"))) static int ones(unsigned x) {
  static int calls;
  return __builtin_popcount(x) + 100 * calls++;
}

#pragma GCC push_options
#pragma GCC target("cx16,sse4.1")
__int128 pair = 1;
double newer(double x) {
  __sync_fetch_and_add(&pair, (__int128)1 << 64);
  __int128 old = __sync_val_compare_and_swap(&pair, 5, 6);
  return (double)(long)(__sync_lock_test_and_set(&pair, 0) >> 64) + (long)old + __builtin_floor(x);
}
#pragma GCC pop_options

#define SUPPORTS(name) printf(name " %d\n", __builtin_cpu_supports(name) != 0)
#define IS(name) printf(name " %d\n", __builtin_cpu_is(name) != 0)

int main(void) {
  unsigned char bytes[32];
  for (int i = 0; i < 32; i++) bytes[i] = (unsigned char)(i * 9);
  int (*pointer)(unsigned) = ones;
  int first = ones(0xff1);
  printf("%d %d %d\n", total(bytes), first, pointer(7));
  SUPPORTS("sse2"), SUPPORTS("sse4.2"), SUPPORTS("avx512f"), SUPPORTS("sha"), SUPPORTS("xop");
  SUPPORTS("vaes"), SUPPORTS("x86-64-v3"), SUPPORTS("x86-64-v4"), SUPPORTS("lzcnt");
  IS("intel"), IS("amd"), IS("amdfam19h"), IS("corei7"), IS("znver3"), IS("skylake");
  if (__builtin_cpu_supports("x86-64-v2")) printf("%g\n", newer(-2.5));
}
