double horner(const double *p, const double *end, double x) {
  double sum = 0;
  while (p != end) sum = sum * x + *p++;
  return sum;
}

void visit(long);

void calling(long count) {
  for (long i = 0; i < count; i++) visit(i);
}

void nested(long *grid, long side) {
  for (long row = 0; row < side; row++) {
    for (long column = 0; column < side; column++) *grid++ = row * column;
  }
}
