// Calls at the edges of the convention, between gcc's code and minicc's in both directions.
// RUN: gcc -O2 -c -DCALLEE %s -o gcc_callee.o && gcc -O2 -c %s -o gcc_caller.o
// RUN: for level in 0 2; do %minicc -O$level --run %s gcc_callee.o \
// RUN:   && %minicc -O$level --run -DCALLEE %s gcc_caller.o || exit; done
#include <stdarg.h>

struct mixed { int count; float weight; };
struct pair { long first, second; };
struct __attribute__((packed)) unaligned { char tag; int value; };

union no_bits { float value; int : 0; };
struct odd_union { float value; union __attribute__((packed)) { long bits : 63; } u; };
struct packed_array { struct __attribute__((packed)) { float value; char tag; } items[2]; };

union inner_first { long double x; struct { long a; float b; char c; } s; };
union float_first { long double x; float b; struct { long a, c; } s; };
struct empty_tail { float value; int none[0]; };
struct __attribute__((packed)) shifted { char tag; struct { int half : 16; } inner; };

long nested(union inner_first u, union float_first v, struct empty_tail w, struct shifted s);
float in_integer_register(union no_bits u, float more);
float by_first_element(struct packed_array a, int more);
long as_whole_integer(struct odd_union s, int more);
struct mixed one_eightbyte(struct mixed m);
long last_registers(long a, long b, long c, long d, struct pair fits, long spilled);
long double after_odd_word(long a, long b, long c, long d, long e, long f, long g, long double x);
long one_register_left(int a, int b, int c, int d, int e, ...);
double floats(int count, ...);
int in_memory(struct unaligned u, int more);

#ifdef CALLEE
struct mixed one_eightbyte(struct mixed m) { return (struct mixed){m.count + 1, m.weight * 2}; }

long last_registers(long a, long b, long c, long d, struct pair fits, long spilled) {
  return fits.first * 100 + fits.second * 10 + spilled;
}

long double after_odd_word(long a, long b, long c, long d, long e, long f, long g, long double x) {
  return g + x;
}

long one_register_left(int a, int b, int c, int d, int e, ...) {
  va_list list;
  va_start(list, e);
  struct pair on_stack = va_arg(list, struct pair);
  return on_stack.first * 100 + on_stack.second * 10 + va_arg(list, long);
}

double floats(int count, ...) {
  va_list list;
  va_start(list, count);
  double digits = 0;
  while (count--) digits = digits * 10 + va_arg(list, double);
  return digits;
}

int in_memory(struct unaligned u, int more) { return u.value * 10 + more; }
long nested(union inner_first u, union float_first v, struct empty_tail w, struct shifted s) {
  return u.s.a * 1000 + v.s.c * 100 + (long)w.value * 10 + s.inner.half;
}
float in_integer_register(union no_bits u, float more) { return u.value * 10 + more; }
float by_first_element(struct packed_array a, int more) { return a.items[1].value * 10 + more; }
long as_whole_integer(struct odd_union s, int more) { return s.u.bits * 10 + more; }
#else
int main(void) {
  struct mixed m = one_eightbyte((struct mixed){1, 1.5f});
  if (m.count != 2 || m.weight != 3) return 1;
  if (last_registers(0, 0, 0, 0, (struct pair){1, 2}, 3) != 123) return 2;
  if (after_odd_word(0, 0, 0, 0, 0, 0, 7, 0.5L) != 7.5L) return 3;
  if (one_register_left(0, 0, 0, 0, 0, (struct pair){4, 5}, 6L) != 456) return 4;
  if (floats(9, 1., 2., 3., 4., 5., 6., 7., 8., 9.) != 123456789) return 5;
  if (nested((union inner_first){.s = {1}}, (union float_first){.s = {0, 2}},
             (struct empty_tail){3}, (struct shifted){0, {4}}) != 1234) return 9;
  if (in_integer_register((union no_bits){1}, 2) != 12) return 6;
  if (by_first_element((struct packed_array){{{1}, {3}}}, 4) != 34) return 7;
  if (as_whole_integer((struct odd_union){0, {5}}, 6) != 56) return 8;
  return in_memory((struct unaligned){0, 7}, 8) != 78;
}
#endif
