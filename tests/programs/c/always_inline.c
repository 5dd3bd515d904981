/* An always_inline function becomes part of its caller at every level. */
#include <stdarg.h>
#include <string.h>

#include "check.h"

#define ALWAYS static inline __attribute__((always_inline))
#define NEVER __attribute__((noinline))

ALWAYS void* frame(void) { return __builtin_frame_address(0); }
ALWAYS void* frame_through_another(void) { return frame(); }
ALWAYS char* scratch(size_t size) { return __builtin_alloca(size); }
ALWAYS void* defined_later(void);

NEVER void overwrite_stack(void) {
  volatile char junk[2048];
  for (int i = 0; i < 2048; i++) junk[i] = 0;
}

/* A return frees the array, though the function has no epilogue of its own. */
ALWAYS char* place_of_array(int size) {
  char array[size];
  char* volatile place = array;
  return place;
}

/* A cycle of calls is cut where inlining is not required. */
NEVER static int count_down(int n);
ALWAYS int step(int n, void* outer) {
  CHECK(__builtin_frame_address(0) == outer);
  return n ? 1 + count_down(n - 1) : 0;
}
NEVER static int count_down(int n) { return step(n, __builtin_frame_address(0)); }

/* The arguments are placed anew: the pair fits in registers only in the call of the wrapper. */
struct pair {
  long a, b;
};
NEVER static long total(int count, long x, long y, long z, long w, ...) {
  va_list list;
  va_start(list, w);
  struct pair pair = va_arg(list, struct pair);
  long sum = count * 1000 + pair.a * 10 + pair.b + x + y + z + w;
  if (count > 1) sum += va_arg(list, double) + va_arg(list, long double);
  va_end(list);
  return sum;
}
ALWAYS long forward(long x, ...) {
  return total(__builtin_va_arg_pack_len(), x, 0, 0, 0, __builtin_va_arg_pack());
}
ALWAYS long forward_twice(int unused, ...) { return forward(100, __builtin_va_arg_pack()); }
extern void too_many(void) __attribute__((error("too many")));
ALWAYS int count(int unused, ...) {
  if (__builtin_va_arg_pack_len() > 2) too_many();
  return __builtin_va_arg_pack_len();
}

int main(void) {
  void* own = __builtin_frame_address(0);
  CHECK(frame() == own && frame_through_another() == own && defined_later() == own);
  CHECK(step(3, own) == 3);

  char* volatile memory = scratch(OPAQUE(300));
  memset(memory, 7, 300);
  overwrite_stack();
  for (int i = 0; i < 300; i++) CHECK(memory[i] == 7);
  CHECK(place_of_array(OPAQUE(100)) == place_of_array(OPAQUE(100)));

  struct pair pair = {2, 3};
  CHECK(forward(0, pair) == 1023);
  CHECK(forward_twice(0, pair, 1.5f, 2.5L) == 3127);
  CHECK(count(0) == 0 && count(0, "a", 2.0) == 2);

  /* The body is still there for a call through a pointer. */
  void* (*volatile pointer)(void) = frame;
  CHECK(pointer() != own);
}

ALWAYS void* defined_later(void) { return __builtin_frame_address(0); }
