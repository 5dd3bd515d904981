#ifndef _MM_MALLOC_H_INCLUDED
#define _MM_MALLOC_H_INCLUDED

#include <stdlib.h>

static __inline void *_mm_malloc(size_t __size, size_t __alignment) {
  void *__memory;
  if (__alignment < sizeof(void *)) __alignment = sizeof(void *);
  return __builtin_posix_memalign(&__memory, __alignment, __size) == 0 ? __memory : NULL;
}

static __inline void _mm_free(void *__memory) { free(__memory); }

#endif
