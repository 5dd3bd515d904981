// -fstrict-flex-arrays says which last members have the length that they declare.

// RUN: %minicc -O2 --run %s | grep -x -- '-1 -1 -1 -1'
// RUN: %minicc -O2 -fstrict-flex-arrays=1 --run %s | grep -x -- '4 -1 -1 -1'
// RUN: %minicc -O2 -fstrict-flex-arrays=2 --run %s | grep -x -- '4 1 -1 -1'
// RUN: %minicc -O2 -fstrict-flex-arrays --run %s | grep -x -- '4 1 0 -1'

int printf(const char*, ...);

struct { int n; char last[4]; }* four;
struct { int n; char last[1]; }* one;
struct { int n; char last[0]; }* zero;
struct { int n; char last[]; }* open;

int main(void) {
  printf("%zd %zd %zd %zd\n", __builtin_object_size(four->last, 1),
         __builtin_object_size(one->last, 1), __builtin_object_size(zero->last, 1),
         __builtin_object_size(open->last, 1));
}
