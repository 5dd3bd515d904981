// Draws the Mandelbrot set. The inner loop keeps five floating-point values and a counter in
// registers: compare --regalloc=top-down, fast and global with --stats.
#include <stdio.h>

static int escape_time(double real, double imaginary, int limit) {
  double x = 0, y = 0;
  int steps = 0;
  while (steps < limit && x * x + y * y <= 4) {
    double next_x = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next_x;
    steps++;
  }
  return steps;
}

int main(void) {
  static const char shades[] = "..,,::--==++**%%%%%%%%#";
  for (int row = -10; row <= 10; row++) {
    for (int column = -50; column <= 18; column++)
      putchar(shades[escape_time(column / 24.0, row / 9.0, sizeof shades - 2)]);
    putchar('\n');
  }
  return 0;
}
