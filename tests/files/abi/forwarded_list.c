// A va_list that minicc starts may be read by gcc's code, for types that minicc does not have.
// RUN: gcc -O2 -c -DREADER %s -o reader.o
// RUN: %minicc -O0 --run %s reader.o && %minicc -O2 --run %s reader.o
#include <stdarg.h>

int forward(int count, ...);
int read_list(va_list list);

#ifdef READER
int read_list(va_list list) { return va_arg(list, __float128) == 1.5Q; }
int main(void) { return !forward(1, 1.5Q); }
#else
int forward(int count, ...) {
  va_list list;
  va_start(list, count);
  int result = read_list(list);
  va_end(list);
  return result;
}
#endif
