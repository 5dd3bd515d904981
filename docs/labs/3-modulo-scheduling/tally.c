struct item {
  double price, count;
};

void tally(struct item *p, struct item *end) {
  double total = 0;
  do {
    total += p->price * p->count;
    p->price = total;
  } while (++p != end);
}
