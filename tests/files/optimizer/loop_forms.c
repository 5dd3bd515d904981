// Loops are vectorized however they count.
// RUN: %minicc -O2 -c --verify-each --validate --remarks=vectorize %s 2>&1 | grep -c 'loop vectorized' | grep -qx 7
// RUN: %minicc -O2 -mavx2 -c --verify-each --validate --remarks=vectorize %s 2>&1 | grep -c 'loop vectorized' | grep -qx 7
// RUN: %minicc -O2 -S --verify-each --validate %s -o - | FileCheck %s

void down(int *restrict to, const int *from, unsigned long n) {
  for (unsigned long i = n; i--;) to[i] = from[i] + 1;
}
void down_int(int *restrict to, const int *from, int n) {
  while (n--) to[n] = from[n] + 1;
}
void down_unsigned(int *restrict to, const int *from, unsigned n) {
  for (unsigned i = n; i > 0; i--) to[i - 1] = from[i - 1] + 1;
}
void neighbours(int *restrict to, const int *from, unsigned n) {
  for (unsigned i = 1; i < n; i++) to[i] = from[i] - from[i - 1];
}
int deltas(short *data, int n) {
  short last = 0;
  for (int i = 0; i < n; i++) {
    short x = data[i];
    data[i] = x - last;
    last = x;
  }
  return last;
}
void smooth(float *restrict to, const float *from, int n) {
  float x = 0, y = 1;
  for (int i = n - 1; i >= 0; i--) {
    float z = from[i];
    to[i] = x + y + z;
    x = y, y = z;
  }
}
void in_both_arms(float *restrict to, const float *from, int n) {
  for (int i = 0, j = -1; i < n; i++) {
    if (from[i] > 0) to[++j] = from[i] * 2;
    else to[++j] = from[i] + 3;
  }
}

// CHECK-LABEL: lower_bounds:
// CHECK:       minps
void lower_bounds(float *restrict low, const float *point) {
  for (int i = 0; i < 4; i++) low[i] = point[i] < low[i] ? point[i] : low[i];
}

// CHECK-LABEL: mix:
// CHECK:       pmullw
#define MIX(i) to[i] = a[i] * gain + (b[i] << 2) - 7
int mix(short *restrict to, const short *a, const unsigned short *b, int gain) {
  MIX(0), MIX(1), MIX(2), MIX(3), MIX(4), MIX(5), MIX(6), MIX(7);
  return a[3] * gain;
}

// CHECK-LABEL: carry:
// CHECK:       adc
unsigned long carry(unsigned long *low, unsigned long high, unsigned long x) {
  unsigned long sum = *low + x;
  if (sum < x) high++;
  *low = sum;
  return high;
}
