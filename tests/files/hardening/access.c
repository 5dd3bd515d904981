// The attribute `access` tells _FORTIFY_SOURCE=3 how much room a parameter points to.

// RUN: for level in -O1 -O2; do %minicc $level -D_FORTIFY_SOURCE=3 %s -o prog && ./prog && \
// RUN:   (./prog overrun || true) 2>&1 | grep 'buffer overflow detected' || exit 1; done
// RUN: %minicc -O2 -D_FORTIFY_SOURCE=2 %s -o prog && ./prog overrun

#include <string.h>

#define ROOM(p) __builtin_dynamic_object_size(p, 0)

__attribute__((noinline, access(write_only, 1, 2), access(read_only, 4, 3)))
size_t rooms(int *to, int count, size_t length, const void *from) {
  return ROOM(to + 1) * 100 + ROOM(from) + (__builtin_object_size(to, 0) + 1);
}

// What the caller is known to have counts for more than the promise.
__attribute__((access(read_only, 1, 2))) static inline size_t room(const char *p, int length) {
  return ROOM(p);
}

__attribute__((noinline, access(write_only, 1, 2))) void fill(char *to, int room, int length) {
  memset(to, 1, length);
}

int main(int count, char **words) {
  static int numbers[8];
  static char text[32];
  fill(text, 4, count > 1 ? 5 : 4);
  return rooms(numbers, 5, 7, words) != 1607 || room(text, 100) != 32;
}
