/* Types, declarators, initializers, linkage and attributes. */
// FLAGS: -w
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "check.h"

float with_prototype(float, char);
float with_prototype(x, c) float x; char c; { return x + c; }
static promoted(x, c, n) float x; char c; { return x + c + n; }

static int (*(*chooser(int (*table[])(int)))[])(int) { return (int (*(*)[])(int))table; }
typedef int T;
static int shadows(T T) { return T + 1; }

enum __attribute__((packed)) small { kByte = 200 };
enum large { kNegative = -1, kHuge = 1l << 40 };
#pragma pack(push, 2)
struct two { char a; long b; };
struct __attribute__((packed)) packed_bits { char a; int b : 16; };
#pragma pack(pop)
struct natural { char a; long b; };
typedef unsigned __attribute__((mode(HI))) half;
typedef int __attribute__((aligned(1), may_alias)) loose;

int tentative, tentative = 3;
extern int later[];
int later[] = {[4] = 1, [1 ... 2] = 7};
static struct { int count; char text[]; } flexible = {3, "abc"};
static int *literal = (int[]){1, 2, 3} + 1, *inside = &later[2] - 1;
static const char kLetters[] = "xyz";
static char folded = kLetters[1];

static int constructed;
__attribute__((constructor(200))) static void second(void) { constructed = constructed * 10 + 2; }
__attribute__((constructor(101))) static void first(void) { constructed = constructed * 10 + 1; }
int original(void) { return 42; }
int other_name(void) __attribute__((alias("original")));
int by_label(void) __asm__("original");
extern int missing(void) __attribute__((weak));
static int absent(void) __attribute__((weakref("nowhere")));
inline __attribute__((always_inline)) int only_inline(int x) { return x + 1; }
inline int made_external(void) { return 5; }
extern int made_external(void);

typedef union __attribute__((transparent_union)) { int* number; char* text; } either;
static int first_byte(either pointer) { return *pointer.text; }

struct big { long parts[5]; };
static struct big reversed(const struct big* from) {
  struct big result = {{from->parts[4], 0, 0, 0, from->parts[0]}};
  return result;
}
static struct big forwarded(struct big* from) { return reversed(from); }

int main(void) {
  CHECK(with_prototype(1.5, 2) == 3.5 && promoted(1.5f, 2, 4) == 7 && shadows(1) == 2);
  int (*functions[])(int) = {shadows};
  CHECK((*chooser(functions))[0](5) == 6 && (***functions)(1) == 2);

  CHECK(sizeof(enum small) == 1 && sizeof kByte == 4 && sizeof kHuge == 8 && (enum large)-1 < 0);
  CHECK(sizeof(struct packed_bits) == 4 && _Alignof(struct packed_bits) == 2);
  CHECK(offsetof(struct two, b) == 2 && offsetof(struct natural, b) == 8);
  CHECK(HAS_TYPE((half)0, unsigned short) && _Alignof(loose) == 1);
  struct { unsigned narrow : 31, full : 32; } bits = {0};
  CHECK(bits.narrow - 1 < 0 && bits.full - 1 > 0 && (bits.narrow = -1) == INT32_MAX);
  __auto_type deduced = kLetters;
  CHECK(HAS_TYPE(deduced, const char*) && HAS_TYPE(1 ? deduced : (void*)later, const void*));

  CHECK(tentative == 3 && sizeof later == 5 * sizeof(int) && *inside == 7 && later[3] == 0);
  CHECK(strcmp(flexible.text, "abc") == 0 && literal[1] == 3 && folded == 'y');
  const int five = 5;
  static int from_local = five;
  short table[24] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, [2] = 0};
  CHECK(from_local == 5 && table[2] == 0 && table[17] == 18 && table[23] == 0);

  CHECK(constructed == 12 && other_name() == 42 && by_label() == 42 && !missing && !absent);
  CHECK(only_inline(1) == 2 && OPAQUE(&made_external)() == 5 && first_byte("A") == 'A');

  struct big value = {{1, 2, 3, 4, 5}}, copy = forwarded(&value);
  value = forwarded(&value);
  CHECK(value.parts[0] == 5 && value.parts[4] == 1 && memcmp(&value, &copy, sizeof copy) == 0);
}

/* As in gcc, only _Alignas counts in front of an anonymous member. */
_Static_assert(sizeof(struct { char c; __attribute__((packed)) struct { char d; int i; }; }) == 12, "");
_Static_assert(sizeof(struct { char c; __attribute__((aligned(16))) struct { char d; int i; }; }) == 12, "");
_Static_assert(sizeof(struct { char c; _Alignas(16) struct { char d; int i; }; }) == 32, "");
