#include "../expect.h"

long times8(long x), last_digit(long x), quarter(long x);
unsigned split(unsigned x);

int main(void) {
  EXPECT(times8(-5), -40);
  EXPECT(split(0x7f), 22);
  EXPECT(split(0xfffffff1), 0x10000000);
  EXPECT(last_digit(1234), 4);
  EXPECT(quarter(7), 1);
  EXPECT(quarter(-7), -1);
}
