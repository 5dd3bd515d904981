/* MMX and SSE to SSE4.2. The intrinsics are built into the compiler, so this has little more than
   their types and constants. */
#ifndef _XMMINTRIN_H_INCLUDED
#define _XMMINTRIN_H_INCLUDED

#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

/* Once this is declared, the compiler knows their names. */
typedef void __minicc_intrinsics;

#define __minicc_vector(lane, size) lane __attribute__((__vector_size__(size)))
#define __minicc_register(name, lane, size)                                  \
  typedef __minicc_vector(lane, size) name __attribute__((__may_alias__)); \
  typedef __minicc_vector(lane, size) name##_u __attribute__((__may_alias__, __aligned__(1)))
#define __minicc_inline static __inline __attribute__((__always_inline__))

__minicc_register(__m64, int, 8);
__minicc_register(__m128, float, 16);
__minicc_register(__m128d, double, 16);
__minicc_register(__m128i, long long, 16);
typedef __minicc_vector(char, 8) __v8qi;
typedef __minicc_vector(short, 8) __v4hi;
typedef __minicc_vector(int, 8) __v2si;
typedef __minicc_vector(char, 16) __v16qi;
typedef __minicc_vector(signed char, 16) __v16qs;
typedef __minicc_vector(unsigned char, 16) __v16qu;
typedef __minicc_vector(short, 16) __v8hi;
typedef __minicc_vector(unsigned short, 16) __v8hu;
typedef __minicc_vector(int, 16) __v4si;
typedef __minicc_vector(unsigned, 16) __v4su;
typedef __minicc_vector(long long, 16) __v2di;
typedef __minicc_vector(unsigned long long, 16) __v2du;
typedef __minicc_vector(float, 16) __v4sf;
typedef __minicc_vector(double, 16) __v2df;

#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))
#define _MM_SHUFFLE2(b, a) ((b) << 1 | (a))
#define _MM_MK_INSERTPS_NDX(from, to, zeros) ((from) << 6 | (to) << 4 | (zeros))
#define _MM_EXTRACT_FLOAT(to, x, lane) ((to) = ((__v4sf)(x))[lane])
#define _MM_TRANSPOSE4_PS(a, b, c, d)                                           \
  do {                                                                          \
    __m128 __ab0 = _mm_unpacklo_ps(a, b), __ab1 = _mm_unpackhi_ps(a, b);        \
    __m128 __cd0 = _mm_unpacklo_ps(c, d), __cd1 = _mm_unpackhi_ps(c, d);        \
    (a) = _mm_movelh_ps(__ab0, __cd0), (b) = _mm_movehl_ps(__cd0, __ab0);       \
    (c) = _mm_movelh_ps(__ab1, __cd1), (d) = _mm_movehl_ps(__cd1, __ab1);       \
  } while (0)

enum _mm_hint { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0, _MM_HINT_ET1 = 6, _MM_HINT_ET0 };
#define _mm_prefetch(address, hint) __builtin_prefetch(address, (hint) >> 2, (hint) & 3)

/* The control and status register. */
#define _MM_EXCEPT_INVALID 0x1
#define _MM_EXCEPT_DENORM 0x2
#define _MM_EXCEPT_DIV_ZERO 0x4
#define _MM_EXCEPT_OVERFLOW 0x8
#define _MM_EXCEPT_UNDERFLOW 0x10
#define _MM_EXCEPT_INEXACT 0x20
#define _MM_EXCEPT_MASK 0x3f
#define _MM_MASK_INVALID 0x80
#define _MM_MASK_DENORM 0x100
#define _MM_MASK_DIV_ZERO 0x200
#define _MM_MASK_OVERFLOW 0x400
#define _MM_MASK_UNDERFLOW 0x800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_ROUND_NEAREST 0
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_FLUSH_ZERO_OFF 0
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
#define _MM_DENORMALS_ZERO_OFF 0
#define _MM_DENORMALS_ZERO_ON 0x40
#define _MM_DENORMALS_ZERO_MASK 0x40
#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_EXCEPT_MASK) | (bits))
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(bits) _mm_setcsr((_mm_getcsr() & ~_MM_MASK_MASK) | (bits))
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_ROUND_MASK) | (bits))
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_FLUSH_ZERO_MASK) | (bits))
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_DENORMALS_ZERO_MASK) | (bits))

/* For _mm_round_ps and its kin. */
#define _MM_FROUND_TO_NEAREST_INT 0
#define _MM_FROUND_TO_NEG_INF 1
#define _MM_FROUND_TO_POS_INF 2
#define _MM_FROUND_TO_ZERO 3
#define _MM_FROUND_CUR_DIRECTION 4
#define _MM_FROUND_RAISE_EXC 0
#define _MM_FROUND_NO_EXC 8
#define _MM_FROUND_NINT 0
#define _MM_FROUND_FLOOR 1
#define _MM_FROUND_CEIL 2
#define _MM_FROUND_TRUNC 3
#define _MM_FROUND_RINT 4
#define _MM_FROUND_NEARBYINT 12

/* For _mm_cmpistri and its kin. */
#define _SIDD_UBYTE_OPS 0
#define _SIDD_UWORD_OPS 1
#define _SIDD_SBYTE_OPS 2
#define _SIDD_SWORD_OPS 3
#define _SIDD_CMP_EQUAL_ANY 0
#define _SIDD_CMP_RANGES 4
#define _SIDD_CMP_EQUAL_EACH 8
#define _SIDD_CMP_EQUAL_ORDERED 12
#define _SIDD_POSITIVE_POLARITY 0
#define _SIDD_NEGATIVE_POLARITY 16
#define _SIDD_MASKED_POSITIVE_POLARITY 32
#define _SIDD_MASKED_NEGATIVE_POLARITY 48
#define _SIDD_LEAST_SIGNIFICANT 0
#define _SIDD_MOST_SIGNIFICANT 64
#define _SIDD_BIT_MASK 0
#define _SIDD_UNIT_MASK 64

__minicc_inline unsigned _mm_getcsr(void) {
  unsigned __bits;
  __asm__ __volatile__("stmxcsr %0" : "=m"(__bits));
  return __bits;
}
__minicc_inline void _mm_setcsr(unsigned __bits) { __asm__ __volatile__("ldmxcsr %0" : : "m"(__bits)); }
__minicc_inline void _mm_empty(void) { __asm__ __volatile__("emms"); }
#define _m_empty _mm_empty
__minicc_inline void _mm_pause(void) { __builtin_ia32_pause(); }
__minicc_inline void _mm_lfence(void) { __asm__ __volatile__("lfence" : : : "memory"); }
__minicc_inline void _mm_sfence(void) { __asm__ __volatile__("sfence" : : : "memory"); }
__minicc_inline void _mm_mfence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__minicc_inline void _mm_clflush(const void *__p) { __asm__ __volatile__("clflush (%0)" : : "r"(__p) : "memory"); }
__minicc_inline void _mm_maskmoveu_si128(__m128i __x, __m128i __mask, char *__p) {
  __asm__ __volatile__("maskmovdqu %1, %0" : : "x"(__x), "x"(__mask), "D"(__p) : "memory");
}

#endif
