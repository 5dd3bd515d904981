unsigned long highest(unsigned long start) {
  unsigned long n = start, peak = start;
  while (n != 1) {
    if (n % 2 == 0) {
      n /= 2;
    } else {
      n = 3 * n + 1;
      if (n > peak) peak = n;
    }
  }
  return peak;
}
