#include "../expect.h"

long cubic(long x);

int main(void) {
  EXPECT(cubic(0), 0);
  EXPECT(cubic(3), 36);
  EXPECT(cubic(-3), -18);
  EXPECT(cubic(-10), -900);
}
