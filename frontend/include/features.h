/* glibc offers _FORTIFY_SOURCE=3 only to gcc 12 and later, for __builtin_dynamic_object_size. */
#ifndef _FEATURES_H
#if defined _FORTIFY_SOURCE && _FORTIFY_SOURCE > 2 && __GNUC__ > 0 && __GNUC__ < 12
#pragma push_macro("__GNUC__")
#undef __GNUC__
#define __GNUC__ 12
#include_next <features.h>
#pragma pop_macro("__GNUC__")
#else
#include_next <features.h>
#endif
#endif
