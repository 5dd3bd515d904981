#include "../expect.h"

long positive_sum(const int *numbers, long count);

int main(void) {
  int rising[] = {1, 2, 3}, large[] = {2000000000, 2000000000}, mixed[] = {5, -2, 0, 7};
  EXPECT(positive_sum(rising, 0), 0);
  EXPECT(positive_sum(rising, 3), 6);
  EXPECT(positive_sum(large, 2), 4000000000);
  EXPECT(positive_sum(mixed, 4), 12);
}
