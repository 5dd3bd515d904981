/* AVX, AVX2, and the instructions on general registers. See <xmmintrin.h>. */
#ifndef _IMMINTRIN_H_INCLUDED
#define _IMMINTRIN_H_INCLUDED

#include <xmmintrin.h>

__minicc_register(__m256, float, 32);
__minicc_register(__m256d, double, 32);
__minicc_register(__m256i, long long, 32);
typedef __minicc_vector(char, 32) __v32qi;
typedef __minicc_vector(unsigned char, 32) __v32qu;
typedef __minicc_vector(short, 32) __v16hi;
typedef __minicc_vector(unsigned short, 32) __v16hu;
typedef __minicc_vector(int, 32) __v8si;
typedef __minicc_vector(unsigned, 32) __v8su;
typedef __minicc_vector(long long, 32) __v4di;
typedef __minicc_vector(unsigned long long, 32) __v4du;
typedef __minicc_vector(float, 32) __v8sf;
typedef __minicc_vector(double, 32) __v4df;

/* For _mm_cmp_ps and its kin. */
#define _CMP_EQ_OQ 0
#define _CMP_LT_OS 1
#define _CMP_LE_OS 2
#define _CMP_UNORD_Q 3
#define _CMP_NEQ_UQ 4
#define _CMP_NLT_US 5
#define _CMP_NLE_US 6
#define _CMP_ORD_Q 7
#define _CMP_EQ_UQ 8
#define _CMP_NGE_US 9
#define _CMP_NGT_US 10
#define _CMP_FALSE_OQ 11
#define _CMP_NEQ_OQ 12
#define _CMP_GE_OS 13
#define _CMP_GT_OS 14
#define _CMP_TRUE_UQ 15
#define _CMP_EQ_OS 16
#define _CMP_LT_OQ 17
#define _CMP_LE_OQ 18
#define _CMP_UNORD_S 19
#define _CMP_NEQ_US 20
#define _CMP_NLT_UQ 21
#define _CMP_NLE_UQ 22
#define _CMP_ORD_S 23
#define _CMP_EQ_US 24
#define _CMP_NGE_UQ 25
#define _CMP_NGT_UQ 26
#define _CMP_FALSE_OS 27
#define _CMP_NEQ_OS 28
#define _CMP_GE_OQ 29
#define _CMP_GT_OQ 30
#define _CMP_TRUE_US 31

/* The address of a gather has a vector for its index, which only assembly language can say. */
#define __minicc_gather(instruction, Vector, Indices, old, base, indices, mask, scale)           \
  __extension__({                                                                                \
    Vector __result, __mask;                                                                     \
    __asm__(#instruction " %1, (%2,%3,%c4), %0"                                                  \
            : "=&x"(__result), "=&x"(__mask)                                                     \
            : "r"((const void *)(base)), "x"((Indices)(indices)), "i"(scale), "0"((Vector)(old)), \
              "1"((Vector)(mask))                                                                \
            : "memory");                                                                         \
    __result;                                                                                    \
  })
#define __minicc_gather_all(instruction, Vector, Indices, base, indices, scale) \
  __minicc_gather(instruction, Vector, Indices, (Vector){0}, base, indices, (Vector){0} == (Vector){0}, scale)
#define _mm_mask_i32gather_epi32(...) __minicc_gather(vpgatherdd, __m128i, __m128i, __VA_ARGS__)
#define _mm_i32gather_epi32(...) __minicc_gather_all(vpgatherdd, __m128i, __m128i, __VA_ARGS__)
#define _mm_mask_i32gather_epi64(...) __minicc_gather(vpgatherdq, __m128i, __m128i, __VA_ARGS__)
#define _mm_i32gather_epi64(...) __minicc_gather_all(vpgatherdq, __m128i, __m128i, __VA_ARGS__)
#define _mm_mask_i32gather_ps(...) __minicc_gather(vgatherdps, __m128, __m128i, __VA_ARGS__)
#define _mm_i32gather_ps(...) __minicc_gather_all(vgatherdps, __m128, __m128i, __VA_ARGS__)
#define _mm_mask_i32gather_pd(...) __minicc_gather(vgatherdpd, __m128d, __m128i, __VA_ARGS__)
#define _mm_i32gather_pd(...) __minicc_gather_all(vgatherdpd, __m128d, __m128i, __VA_ARGS__)
#define _mm_mask_i64gather_epi32(...) __minicc_gather(vpgatherqd, __m128i, __m128i, __VA_ARGS__)
#define _mm_i64gather_epi32(...) __minicc_gather_all(vpgatherqd, __m128i, __m128i, __VA_ARGS__)
#define _mm_mask_i64gather_epi64(...) __minicc_gather(vpgatherqq, __m128i, __m128i, __VA_ARGS__)
#define _mm_i64gather_epi64(...) __minicc_gather_all(vpgatherqq, __m128i, __m128i, __VA_ARGS__)
#define _mm_mask_i64gather_ps(...) __minicc_gather(vgatherqps, __m128, __m128i, __VA_ARGS__)
#define _mm_i64gather_ps(...) __minicc_gather_all(vgatherqps, __m128, __m128i, __VA_ARGS__)
#define _mm_mask_i64gather_pd(...) __minicc_gather(vgatherqpd, __m128d, __m128i, __VA_ARGS__)
#define _mm_i64gather_pd(...) __minicc_gather_all(vgatherqpd, __m128d, __m128i, __VA_ARGS__)
#define _mm256_mask_i32gather_epi32(...) __minicc_gather(vpgatherdd, __m256i, __m256i, __VA_ARGS__)
#define _mm256_i32gather_epi32(...) __minicc_gather_all(vpgatherdd, __m256i, __m256i, __VA_ARGS__)
#define _mm256_mask_i32gather_epi64(...) __minicc_gather(vpgatherdq, __m256i, __m128i, __VA_ARGS__)
#define _mm256_i32gather_epi64(...) __minicc_gather_all(vpgatherdq, __m256i, __m128i, __VA_ARGS__)
#define _mm256_mask_i32gather_ps(...) __minicc_gather(vgatherdps, __m256, __m256i, __VA_ARGS__)
#define _mm256_i32gather_ps(...) __minicc_gather_all(vgatherdps, __m256, __m256i, __VA_ARGS__)
#define _mm256_mask_i32gather_pd(...) __minicc_gather(vgatherdpd, __m256d, __m128i, __VA_ARGS__)
#define _mm256_i32gather_pd(...) __minicc_gather_all(vgatherdpd, __m256d, __m128i, __VA_ARGS__)
#define _mm256_mask_i64gather_epi32(...) __minicc_gather(vpgatherqd, __m128i, __m256i, __VA_ARGS__)
#define _mm256_i64gather_epi32(...) __minicc_gather_all(vpgatherqd, __m128i, __m256i, __VA_ARGS__)
#define _mm256_mask_i64gather_epi64(...) __minicc_gather(vpgatherqq, __m256i, __m256i, __VA_ARGS__)
#define _mm256_i64gather_epi64(...) __minicc_gather_all(vpgatherqq, __m256i, __m256i, __VA_ARGS__)
#define _mm256_mask_i64gather_ps(...) __minicc_gather(vgatherqps, __m128, __m256i, __VA_ARGS__)
#define _mm256_i64gather_ps(...) __minicc_gather_all(vgatherqps, __m128, __m256i, __VA_ARGS__)
#define _mm256_mask_i64gather_pd(...) __minicc_gather(vgatherqpd, __m256d, __m256i, __VA_ARGS__)
#define _mm256_i64gather_pd(...) __minicc_gather_all(vgatherqpd, __m256d, __m256i, __VA_ARGS__)

#define __minicc_arithmetic(bits, Word, Wide)                                                    \
  __minicc_inline unsigned char _addcarry_u##bits(unsigned char __carry, Word __a, Word __b, Word *__sum) { \
    Wide __whole = (Wide)__a + __b + (__carry != 0);                                             \
    *__sum = (Word)__whole;                                                                      \
    return (unsigned char)(__whole >> bits);                                                     \
  }                                                                                              \
  __minicc_inline unsigned char _subborrow_u##bits(unsigned char __borrow, Word __a, Word __b, Word *__difference) { \
    Wide __whole = (Wide)__a - __b - (__borrow != 0);                                            \
    *__difference = (Word)__whole;                                                               \
    return (unsigned char)(__whole >> bits) & 1;                                                 \
  }                                                                                              \
  __minicc_inline Word _mulx_u##bits(Word __a, Word __b, Word *__high) {                         \
    Wide __whole = (Wide)__a * __b;                                                              \
    *__high = (Word)(__whole >> bits);                                                           \
    return (Word)__whole;                                                                        \
  }
__minicc_arithmetic(32, unsigned, unsigned long long)
__minicc_arithmetic(64, unsigned long long, __uint128_t)
#define _addcarryx_u32 _addcarry_u32
#define _addcarryx_u64 _addcarry_u64

#define __minicc_rotate(left, right, Word)                                                       \
  __minicc_inline Word left(Word __x, int __n) {                                                 \
    return (Word)(__x << (__n & (8 * sizeof __x - 1)) | __x >> (-__n & (8 * sizeof __x - 1)));   \
  }                                                                                              \
  __minicc_inline Word right(Word __x, int __n) { return left(__x, -__n); }
__minicc_rotate(__rolb, __rorb, unsigned char)
__minicc_rotate(__rolw, __rorw, unsigned short)
__minicc_rotate(__rold, __rord, unsigned)
__minicc_rotate(__rolq, __rorq, unsigned long long)
#define _rotwl(x, n) __rolw(x, n)
#define _rotwr(x, n) __rorw(x, n)
#define _rotl(x, n) __rold(x, n)
#define _rotr(x, n) __rord(x, n)
#define _lrotl(x, n) __rolq(x, n)
#define _lrotr(x, n) __rorq(x, n)
#define __bsfd(x) __builtin_ctz(x)
#define __bsfq(x) __builtin_ctzll(x)
#define __bsrd(x) (31 - __builtin_clz(x))
#define __bsrq(x) (63 - __builtin_clzll(x))
#define _bit_scan_forward(x) __bsfd(x)
#define _bit_scan_reverse(x) __bsrd(x)
#define _bswap(x) ((int)__builtin_bswap32(x))
#define _bswap64(x) ((long long)__builtin_bswap64(x))
#define _popcnt32(x) __builtin_popcount(x)
#define _popcnt64(x) __builtin_popcountll(x)
#define __popcntd(x) __builtin_popcount(x)
#define __popcntq(x) __builtin_popcountll(x)
#define __crc32b(crc, x) _mm_crc32_u8(crc, x)
#define __crc32w(crc, x) _mm_crc32_u16(crc, x)
#define __crc32d(crc, x) _mm_crc32_u32(crc, x)
#define __crc32q(crc, x) _mm_crc32_u64(crc, x)
#define _mm_broadcastsi128_si256(x) _mm256_broadcastsi128_si256(x)
#define _m_prefetchw(address) __builtin_prefetch(address, 1, 3)
#define __rdtsc() __builtin_ia32_rdtsc()
#define _rdtsc() __builtin_ia32_rdtsc()

__minicc_inline unsigned long long __rdtscp(unsigned *__processor) {
  unsigned long long __low, __high;
  __asm__ __volatile__("rdtscp" : "=a"(__low), "=d"(__high), "=c"(*__processor));
  return __high << 32 | __low;
}

#define _XCR_XFEATURE_ENABLED_MASK 0
__minicc_inline long long _xgetbv(unsigned __number) {
  unsigned long long __low, __high;
  __asm__ __volatile__("xgetbv" : "=a"(__low), "=d"(__high) : "c"(__number));
  return (long long)(__high << 32 | __low);
}

#define __minicc_random(instruction, bits, Word)                                                 \
  __minicc_inline int _##instruction##bits##_step(Word *__number) {                              \
    int __isReady;                                                                               \
    __asm__ __volatile__(#instruction " %0" : "=r"(*__number), "=@ccc"(__isReady));              \
    return __isReady;                                                                            \
  }
__minicc_random(rdrand, 16, unsigned short)
__minicc_random(rdrand, 32, unsigned)
__minicc_random(rdrand, 64, unsigned long long)
__minicc_random(rdseed, 16, unsigned short)
__minicc_random(rdseed, 32, unsigned)
__minicc_random(rdseed, 64, unsigned long long)

#endif
