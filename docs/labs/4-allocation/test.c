#include "../expect.h"

long total(long n, long scale);

long weigh(long n) { return n * n; }

int main(void) {
  EXPECT(total(1, 7), 7);
  EXPECT(total(3, 10), 140);
  EXPECT(total(10, -1), -385);
}
