// `#pragma GCC target` defines the macros of its features, until it is popped.
// RUN: %minicc -fsyntax-only %s

#pragma GCC push_options
#pragma GCC target("avx2")
#if __AVX2__ != 1 || !defined __SSE4_1__ || defined __FMA__
#error the features are not told
#endif
#pragma GCC pop_options
#if defined __AVX2__ || defined __SSE3__ || !defined __SSE2__
#error the features are not taken back
#endif
