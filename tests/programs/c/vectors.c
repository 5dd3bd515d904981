// GNU C's vectors: what the random suite `vectors` does not write.
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define VECTOR(size) __attribute__((vector_size(size)))
#define CHECK(x) ((x) ? (void)0 : exit(__LINE__))

typedef int Int4 VECTOR(16);
typedef unsigned Unsigned4 VECTOR(16);
typedef float Float4 VECTOR(16);
typedef short Short4 VECTOR(8);
typedef unsigned char Byte2 VECTOR(2);
typedef double Double4 VECTOR(32);
typedef long Long8 VECTOR(64);
typedef __int128 Wide2 VECTOR(32);
typedef long double Extended2 VECTOR(32);
typedef Int4 Unaligned __attribute__((aligned(1)));

static volatile int three = 3;

static const Int4 partial = {1, 2};
static Int4 folded = -(Int4){1, 2, 3, 4} * 2 + ((Int4){1, 5, 1, 5} > 2);
static Unsigned4 recast = (Unsigned4)(Float4){1, 0, 0, -2};
static struct {
  char tag;
  Short4 lanes[2];
} nested = {'x', {{1, 2, 3, 4}, 5, 6}};

static void initializers(void) {
  CHECK(partial[1] == 2 && partial[three] == 0);
  CHECK(folded[0] == -2 && folded[1] == -5 && folded[3] == -9);
  CHECK(recast[0] == 0x3f800000 && recast[3] == 0xc0000000);
  CHECK(nested.lanes[0][3] == 4 && nested.lanes[1][1] == 6 && nested.lanes[1][2] == 0);
  Int4 rows[] = {partial, {three}, 7, 8};
  CHECK(sizeof rows == 48 && rows[0][1] == 2 && rows[1][0] == 3 && rows[1][1] == 0 && rows[2][1] == 8);
  int VECTOR(16) *pointer = rows;
  CHECK(sizeof *pointer == 16 && _Alignof(Double4) == 32);
}

static void operators(void) {
  Int4 a = {1, -2, three, 40};
  CHECK((a++)[0] == 1 && (--a)[1] == -2 && (10 - a)[2] == 7 && (1 << (a & 3))[2] == 8);
  a <<= 1;
  a %= 7;
  CHECK(a[1] == -4 && a[3] == 3 && (three ? a : -a)[0] == 2);
  Byte2 bytes = {250, 9};
  bytes += (unsigned char)(three * 3);
  CHECK(bytes[0] == 3 && (short)bytes == 0x1203);
  CHECK(((Short4)0x0004000300020001L)[three] == 4);
  Float4 zeros = -(Float4){0};
  CHECK(((Unsigned4)zeros)[2] == 0x80000000);
  Wide2 wide = {1, -three};
  wide = (wide << 100) * 2 + (wide < 0);
  CHECK(wide[0] == (__int128)1 << 101 && wide[1] == -((__int128)3 << 101) - 1);
  Extended2 extended = {1, three};
  CHECK((-extended / 2)[1] == -1.5L);
  Long8 large = {0};
  for (int i = 0; i < 8; i++) large[i] = (long)i << 33;
  CHECK((large - (large >> 1))[7] == 7L << 32);
}

static void memory(void) {
  char buffer[40] = {0};
  *(Unaligned *)(buffer + three) += (Int4){1, 2, 3, 4};
  CHECK(buffer[3] == 1 && buffer[15] == 4);
  union {
    Double4 whole;
    Int4 halves[2];
    double lanes[4];
    unsigned char bytes[32];
  } mixed = {{1, 2, three, 4}};
  mixed.halves[0] = mixed.halves[1];
  mixed.lanes[3] += 1;
  CHECK(mixed.whole[0] == 3 && mixed.whole[3] == 5 && mixed.bytes[7] == 0x40);
  Int4 cut = {1, 2, 3, 4};
  memcpy((char *)&cut + 3, "\0\7", 3);
  CHECK(cut[0] == 1 && cut[1] == 7);
  Int4 many[9], copies[9];
  memset(many, 0, sizeof many);
  many[0] = many[8] = cut + three;
  many[4] = many[8] + many[7];
  memcpy(copies, many, sizeof many);
  CHECK(copies[4][1] == 10 && copies[5][0] == 0);
}

__attribute__((noinline)) static Double4 sum(Double4 first, int count, ...) {
  va_list list;
  va_start(list, count);
  while (count--) first += __builtin_convertvector(va_arg(list, Float4), Double4);
  first *= va_arg(list, Double4);
  va_end(list);
  return first;
}

int main(void) {
  initializers();
  operators();
  memory();
  Float4 f = {1, 2, 3, 4};
  CHECK(sum((Double4){1, 1, 1, 1}, 9, f, f, f, f, f, f, f, f, f, (Double4){0, 0, 0, 2})[3] == 74);
}
