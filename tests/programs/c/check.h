#include <stdio.h>
#include <stdlib.h>

#define CHECK(...) \
  ((__VA_ARGS__) ? (void)0 : (printf("line %d: %s\n", __LINE__, #__VA_ARGS__), exit(1)))
#define HAS_TYPE(expression, type) _Generic((expression), type: 1, default: 0)
/* The same value, but one that no compiler can fold. */
#define OPAQUE(value) ({ volatile __typeof__(value) opaque_ = (value); opaque_; })
