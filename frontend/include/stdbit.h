/* C23 7.18. glibc has these functions only from version 2.39, so they are defined here. */
#ifndef __STDC_VERSION_STDBIT_H__
#define __STDC_VERSION_STDBIT_H__ 202311L

#include <stddef.h>
#include <stdint.h>

#define __STDC_ENDIAN_LITTLE__ __ORDER_LITTLE_ENDIAN__
#define __STDC_ENDIAN_BIG__ __ORDER_BIG_ENDIAN__
#define __STDC_ENDIAN_NATIVE__ __BYTE_ORDER__

#define __stdc_define(result, name, T, value) static __inline__ result name(T __x) { return value; }
#define __stdc_family(s, T, __width) \
  __stdc_define(unsigned, stdc_leading_zeros_##s, T, __x ? __builtin_clzll(__x) - (64 - __width) : __width) \
  __stdc_define(unsigned, stdc_leading_ones_##s, T, stdc_leading_zeros_##s(~__x)) \
  __stdc_define(unsigned, stdc_trailing_zeros_##s, T, __x ? __builtin_ctzll(__x) : __width) \
  __stdc_define(unsigned, stdc_trailing_ones_##s, T, stdc_trailing_zeros_##s(~__x)) \
  __stdc_define(unsigned, stdc_first_leading_one_##s, T, __x ? stdc_leading_zeros_##s(__x) + 1 : 0) \
  __stdc_define(unsigned, stdc_first_leading_zero_##s, T, stdc_first_leading_one_##s(~__x)) \
  __stdc_define(unsigned, stdc_first_trailing_one_##s, T, __builtin_ffsll(__x)) \
  __stdc_define(unsigned, stdc_first_trailing_zero_##s, T, stdc_first_trailing_one_##s(~__x)) \
  __stdc_define(unsigned, stdc_count_ones_##s, T, __builtin_popcountll(__x)) \
  __stdc_define(unsigned, stdc_count_zeros_##s, T, __width - stdc_count_ones_##s(__x)) \
  __stdc_define(_Bool, stdc_has_single_bit_##s, T, __x && !(__x & (__x - 1))) \
  __stdc_define(unsigned, stdc_bit_width_##s, T, __width - stdc_leading_zeros_##s(__x)) \
  __stdc_define(T, stdc_bit_floor_##s, T, __x ? (T)1 << (stdc_bit_width_##s(__x) - 1) : 0) \
  __stdc_define(T, stdc_bit_ceil_##s, T, __x > 1 ? stdc_bit_floor_##s(__x - 1) << 1 : 1)
__stdc_family(uc, unsigned char, 8)
__stdc_family(us, unsigned short, 16)
__stdc_family(ui, unsigned, 32)
__stdc_family(ul, unsigned long, 64)
__stdc_family(ull, unsigned long long, 64)

#define __stdc_generic(name, x) _Generic((x), unsigned char: name##_uc, unsigned short: name##_us, \
    unsigned: name##_ui, unsigned long: name##_ul, unsigned long long: name##_ull)(x)
#define stdc_leading_zeros(x) __stdc_generic(stdc_leading_zeros, x)
#define stdc_leading_ones(x) __stdc_generic(stdc_leading_ones, x)
#define stdc_trailing_zeros(x) __stdc_generic(stdc_trailing_zeros, x)
#define stdc_trailing_ones(x) __stdc_generic(stdc_trailing_ones, x)
#define stdc_first_leading_one(x) __stdc_generic(stdc_first_leading_one, x)
#define stdc_first_leading_zero(x) __stdc_generic(stdc_first_leading_zero, x)
#define stdc_first_trailing_one(x) __stdc_generic(stdc_first_trailing_one, x)
#define stdc_first_trailing_zero(x) __stdc_generic(stdc_first_trailing_zero, x)
#define stdc_count_ones(x) __stdc_generic(stdc_count_ones, x)
#define stdc_count_zeros(x) __stdc_generic(stdc_count_zeros, x)
#define stdc_has_single_bit(x) __stdc_generic(stdc_has_single_bit, x)
#define stdc_bit_width(x) __stdc_generic(stdc_bit_width, x)
#define stdc_bit_floor(x) __stdc_generic(stdc_bit_floor, x)
#define stdc_bit_ceil(x) __stdc_generic(stdc_bit_ceil, x)

#endif
