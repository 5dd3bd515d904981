// LibTomMath raises to powers modulo a large number, takes a root, and converts to decimal.
#include "tommath.h"

#include "common.h"

#define TRY(call) require((call) == MP_OKAY, #call)

static void make_number(mp_int *number, size_t size, uint64_t *state) {
  unsigned char bytes[4096];
  for (size_t i = 0; i < size; i++) bytes[i] = next_random(state) | (i == size - 1);
  TRY(mp_from_ubin(number, bytes, size));
}

static void report_number(const char *what, const mp_int *number) {
  static char digits[20000];
  TRY(mp_to_radix(number, digits, sizeof digits, NULL, 10));
  report(what, checksum(0, digits, strlen(digits)));
}

int main(void) {
  uint64_t state = 1;
  mp_int x, y, modulus;
  TRY(mp_init_multi(&x, &y, &modulus, NULL));
  make_number(&x, 256, &state);
  make_number(&y, 256, &state);
  make_number(&modulus, 256, &state);
  for (int round = 0; round < 40; round++) TRY(mp_exptmod(&x, &y, &modulus, &x));
  report_number("power", &x);
  make_number(&x, 2048, &state);
  make_number(&y, 2048, &state);
  TRY(mp_gcd(&x, &y, &modulus));
  TRY(mp_mul(&x, &y, &x));
  TRY(mp_sqrt(&x, &y));
  TRY(mp_add(&y, &modulus, &y));
  report_number("root", &y);
  return 0;
}
