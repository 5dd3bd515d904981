// Cases where the shortest x86 code would be wrong.
#include "../c/check.h"

#define NOINLINE __attribute__((noinline))

NOINLINE int load_before_store(int* p, int y) {
  int x = *p;
  *p = 0;
  return x + y;
}

NOINLINE double from_unsigned(unsigned long x) { return x; }

int main(void) {
  int cell = 40;
  CHECK(load_before_store(&cell, 2) == 42 && cell == 0);
  // Doubles are 2048 apart here, and only the lowest bit keeps the second number from being a tie.
  CHECK(from_unsigned(OPAQUE((1UL << 63) + 1024)) == 0x1p63);
  CHECK(from_unsigned(OPAQUE((1UL << 63) + 1025)) == 0x1p63 + 2048);
}
