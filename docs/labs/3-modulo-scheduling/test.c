#include "../expect.h"

struct item {
  double price, count;
};
void tally(struct item *first, struct item *end);

// The price of item `index`, after the first `length` of ten have been tallied.
static long price(int length, int index) {
  struct item items[10];
  for (int i = 0; i < 10; i++) items[i] = (struct item){i + 1, 2};
  tally(items, items + length);
  return items[index].price;
}

int main(void) {
  for (int length = 1; length < 10; length++) {
    for (int i = 0; i < 10; i++) EXPECT(price(length, i), i < length ? (i + 1) * (i + 2) : i + 1);
  }
}
