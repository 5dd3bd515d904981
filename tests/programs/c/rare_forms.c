/* Builtins and declarations that few programs use, and that gcc accepts. */
#include <string.h>

#include "check.h"

typedef unsigned __int128 u128;

static void overflow_with_mixed_signs(void) {
  u128 top = (u128)1 << 127, wide;
  __int128 wide_signed;
  int narrow;
  CHECK(!__builtin_add_overflow(OPAQUE(top), OPAQUE(-1), &wide) && wide == top - 1);
  CHECK(__builtin_add_overflow(OPAQUE((u128)0), OPAQUE(-1), &wide) && wide == ~(u128)0);
  CHECK(!__builtin_add_overflow(OPAQUE((u128)2), OPAQUE(-5), &narrow) && narrow == -3);
  CHECK(__builtin_sub_overflow(OPAQUE(~(u128)0), OPAQUE(-1), &wide) && wide == 0);
  CHECK(!__builtin_sub_overflow(OPAQUE(0), OPAQUE(top), &wide_signed) && wide_signed == (__int128)top);
  CHECK(__builtin_sub_overflow(OPAQUE(-1), OPAQUE(top), &wide_signed));
  CHECK(!__builtin_mul_overflow(OPAQUE(-3), OPAQUE(-4), &wide) && wide == 12);
  CHECK(__builtin_mul_overflow(OPAQUE(-3), OPAQUE(4), &wide) && wide == (u128)-12);
  CHECK(!__builtin_mul_overflow(OPAQUE(-3), OPAQUE((u128)0), &wide) && wide == 0);
  CHECK(!__builtin_mul_overflow(OPAQUE(top), OPAQUE(-1), &wide_signed) && wide_signed < 0);
  CHECK(__builtin_mul_overflow(OPAQUE(top), OPAQUE(-2), &wide_signed));
}

static void atomics(void) {
  unsigned word = 0x1ff;
  CHECK(__sync_fetch_and_add_1((void*)&word, 1) == 0xff && __atomic_load_4(&word, __ATOMIC_RELAXED) == 0x100);
  CHECK(__atomic_is_lock_free(OPAQUE(4), 0) && !__atomic_is_lock_free(OPAQUE(24), 0));
}

struct message { int length; char text[]; };
static const union { struct message message; char room[16]; } padded = {{5, "hello"}};

int main(void) {
  overflow_with_mixed_signs();
  atomics();
  CHECK(__builtin_bswap128(OPAQUE((u128)0x0102 << 64 | 3)) == ((u128)3 << 120 | (u128)0x0201 << 48));
  CHECK(__builtin_powi(OPAQUE(2.0), 10) == 1024 && __builtin_powif(OPAQUE(2.0f), -1) == 0.5f);
  for (int i = 1; i < 5; i++) CHECK((unsigned long)OPAQUE(__builtin_alloca_with_align(i, 2048)) % 256 == 0);

  CHECK(strcmp(padded.message.text, "hello") == 0 && sizeof padded == 16);
  struct { int bits : 3 __attribute__((mode(QI))); } byte;
  CHECK(sizeof byte == 1 && sizeof(_Float32) == 4 && sizeof(_Float64x) == 16);
  static int grid[6] = {[4] = 9};
  int width = OPAQUE(3);
  static int (*rows)[width] = (int (*)[width])grid;
  CHECK(rows[1][1] == 9);
}
