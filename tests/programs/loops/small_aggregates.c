// Structures, unions and arrays that become values: copied, filled, and read as other types.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define CHECK(condition) \
  if (!(condition)) return printf("line %d\n", __LINE__), 1

static volatile int one = 1;
struct Padded { char c; double d; short s; float f; };
struct Odd { char bytes[7]; };
struct Bits { unsigned low : 3, middle : 17; int high : 12; };
static struct Padded kept;

int main(void) {
  union { double d; uint64_t whole; uint32_t half[2]; uint8_t byte[8]; } pun;
  pun.d = one;
  CHECK(pun.whole == 0x3ff0000000000000 && pun.half[1] == 0x3ff00000 && pun.byte[6] == 0xf0);
  if (one) pun.byte[7] |= 0x80;
  CHECK(pun.d == -1);

  union { float f[2]; double d; int32_t i[2]; } pair;
  pair.f[0] = one, pair.f[1] = 2 * one;
  CHECK(pair.i[0] == 0x3f800000 && pair.d == 0x1.000003f8p+1);

  struct Padded a = {0}, b;
  for (int i = 0; i < 3 * one; i++) {
    b = a;
    b.c += 1, b.d += 0.5, b.s -= 2, b.f += b.d;
    a = b;
  }
  kept = a;
  CHECK(kept.c == 3 && kept.d == 1.5 && kept.s == -6 && kept.f == 3);
  b = kept;
  b = b;
  CHECK(b.c == 3 && b.f == 3);

  struct Odd odd = {"abcdef"}, other;
  odd.bytes[2] += one;
  other = odd;
  CHECK(other.bytes[0] == 'a' && other.bytes[2] == 'd' && other.bytes[6] == 0);

  uint32_t words[3];
  __builtin_memset(words, 0x80 + one, sizeof words);
  __builtin_memset((char *)words + 3, 0, 2);
  CHECK(words[0] == 0x00818181 && words[1] == 0x81818100 && words[2] == 0x81818181);
  uint64_t across;
  __builtin_memcpy(&across, (char *)words + 2, 8);
  CHECK(across == 0x8181818181000081);

  struct Bits bits;
  bits.middle = 70000 * one;
  CHECK(bits.middle == 70000);
  if (one) bits.high = -5;
  bits.low = 9 * one;
  CHECK(bits.low == 1 && bits.middle == 70000 && bits.high == -5);

  int x = 1, *p = &x, **q = &p;
  **q += one;
  CHECK(x == 2);
  return 0;
}
