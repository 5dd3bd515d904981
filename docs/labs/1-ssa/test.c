#include "../expect.h"

long highest(long start);

int main(void) {
  EXPECT(highest(1), 1);
  EXPECT(highest(8), 8);
  EXPECT(highest(3), 16);
  EXPECT(highest(7), 52);
  EXPECT(highest(27), 9232);
}
