// An address that is worked out before its loop keeps the sign of each narrow term.
__attribute__((noinline)) void paint(char *p, int left, int right, int top, int bottom,
                                     const float *weights, int count) {
  int width = right - left;
  for (int y = top; y < bottom; y++) {
    for (int x = left; x < right; x++) {
      float shade = x + y;
      for (int i = 0; i < count; i++) shade += weights[i] * x;
      p[(y - top) * width + (x - left)] = shade;
    }
  }
}

int main(void) {
  volatile int low = -3, high = 5, count = 2;
  char cells[64];
  paint(cells, low, high, low, high, (float[]){1, 2}, count);
  return cells[0] != -15 || cells[63] != 20;
}
