long weigh(long n);

long total(long n, long scale) {
  long sum = 0;
  do {
    sum += weigh(n);
  } while (--n > 0);
  return sum * scale;
}
