// __builtin_constant_p and the object sizes are answered after inlining. A wrong answer leaves a
// call of `wrong`, which is an error.
// RUN: %minicc -O1 --verify-each --run %s
// RUN: %minicc -O2 --verify-each --run %s
// RUN: %minicc -O2 -fno-inline --verify-each --run %s
// RUN: %minicc -O2 --stop-after=fold %s -o %t.mir && %minicc -O2 --run %t.mir
#include <setjmp.h>
#include <stdlib.h>

#define ALWAYS static inline __attribute__((always_inline))
extern void wrong(void) __attribute__((error("a wrong answer")));
#define EXPECT(...) (!(__VA_ARGS__) ? wrong() : (void)0)
#define CHECK(...) (!(__VA_ARGS__) ? exit(__LINE__) : (void)0)

ALWAYS int is_constant(long x) { return __builtin_constant_p(x); }
ALWAYS int is_twice_constant(long x) { return is_constant(2 * x); }
ALWAYS size_t whole(const void* p) { return __builtin_object_size(p, 0); }
ALWAYS size_t member(const void* p) { return __builtin_object_size(p, 1); }
ALWAYS size_t least(const void* p) { return __builtin_object_size(p, 2); }
ALWAYS size_t member_of(const void* p) { return member(p); }
ALWAYS size_t dynamic(const void* p) { return __builtin_dynamic_object_size(p, 0); }
ALWAYS unsigned rotate(unsigned x, int count) {
  if (__builtin_constant_p(count)) {
    __asm__("roll %1, %0" : "+r"(x) : "i"(count) : "cc");
  } else {
    __asm__("roll %b1, %0" : "+r"(x) : "c"(count) : "cc");
  }
  return x;
}

struct record {
  char name[8];
  char rest[24];
} record;
extern char* tzname[2];
_Thread_local char own[12];
volatile int opaque = 3;
__attribute__((noinline, alloc_size(1, 2))) void* allocate(int count, size_t size) {
  return calloc(count, size);
}

// Where a constant is needed, the answer comes at once.
static int at_once(int n) {
  char fixed[__builtin_constant_p(n) ? 1 : 2];
  static const int known = __builtin_constant_p(n);
  _Static_assert(sizeof fixed == 2 && __builtin_object_size(fixed + 1, 0) == 1, "");
  return __builtin_choose_expr(__builtin_constant_p(n), 1, known);
}

__attribute__((noinline)) void of_parameters(struct record* p, int* null, int n) {
  EXPECT(whole(p) == -1 && least(p) == 0 && member(p->name) == 8 && member(p->rest) == -1);
  EXPECT(!is_constant(n) && !__builtin_constant_p(*null) && !__builtin_constant_p(n++));
  char small[4], large[40];
  char* either = n ? small : large;
  EXPECT(whole(either) == 40 && least(either) == 4);
  for (char* at = large + 8; n--; at++) EXPECT(whole(at) == 32);
}

// Such a function is not optimized, but its questions are answered.
static int with_setjmp(int* null) {
  jmp_buf place;
  if (setjmp(place)) return 1;
  EXPECT(is_constant(4) && !__builtin_constant_p(*null) && whole(place) == sizeof place);
  return 0;
}

struct holder {
  char *pointer, *other;
};
ALWAYS struct holder hold(char* p) { return (struct holder){p, p}; }

int main(void) {
  int four = 4;
  EXPECT(is_constant(1) && is_twice_constant(four) && !is_constant(opaque));
  CHECK(rotate(1, four) == 16 && rotate(1, opaque) == 8);

  char local[10];
  char* end = local + 10;
  EXPECT(whole(local) == 10 && whole(end - four) == 4 && whole(end + 1) == 0);
  EXPECT(whole(record.name) == 32 && member(record.name) == 8 && member_of(record.name + 3) == 5);
  EXPECT(member(record.rest) == 24 && whole(tzname) == 16 && whole(own) == 12 && whole("abc") == 4);
  EXPECT(whole(malloc(20)) == 20 && whole(calloc(3, four)) == 12 && whole(allocate(2, 9)) == 18);
  EXPECT(member(hold(local).pointer) == 10);
  of_parameters(&record, 0, opaque);

  int n = opaque;
  char array[n * 2];
  EXPECT(whole(array) == -1);
  CHECK(dynamic(array) == 6 && dynamic(local + n) == 7 && dynamic(local + 4 * n) == 0);
  CHECK(dynamic((char*)malloc(n) + 1) == 2 && dynamic(allocate(n, 5)) == 15);
  return at_once(n) + with_setjmp(0);
}
