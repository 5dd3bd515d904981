// Short loops wait for the vectorizer, and are unrolled after it.
// RUN: %minicc -O2 -S %s -o - --verify-each --validate | FileCheck %s
// RUN: %minicc -O1 -S %s -o - --verify-each | FileCheck %s --check-prefix=CHEAP
// RUN: %minicc -O2 -mavx2 -S %s -o - --verify-each --validate | grep -q vpsadbw

// CHECK-LABEL: distance:
// CHECK-NOT:   j{{[a-z]+}} .L
// CHECK:       psadbw
// CHECK-NOT:   j{{[a-z]+}} .L
int distance(const unsigned char *a, const unsigned char *b) {
  int total = 0;
  for (int i = 0; i < 8; i++) total += __builtin_abs(a[i] - b[i]);
  return total;
}

// CHECK-LABEL: scale:
// CHECK:       pmulhw
void scale(short *restrict to, const short *from, short gain) {
  for (int i = 0; i < 16; i++) to[i] = from[i] * gain >> 15;
}

// CHECK-LABEL: to_bytes:
// CHECK:       cvttps2dq
void to_bytes(unsigned char *restrict to, const float *from) {
  for (int i = 0; i < 16; i++) to[i] = from[i] * 255;
}

// CHECK-LABEL: halve:
// CHECK:       psrad
void halve(int *to, int n) {
  for (int i = 0; i < n; i++) to[i] /= 2;
}

// CHECK-LABEL: checksum:
// CHECK:       psadbw
unsigned char checksum(const unsigned char *from, int n) {
  unsigned char total = 0;
  for (int i = 0; i < n; i++) total += from[i];
  return total;
}

// CHECK-LABEL: brightest:
// CHECK:       pmaxub
unsigned char brightest(const unsigned char *from, int n) {
  unsigned char most = 0;
  for (int i = 0; i < n; i++)
    if (from[i] > most) most = from[i];
  return most;
}

// CHECK-LABEL: turned:
// CHECK-NOT:   rax
// CHECK:       ret
struct point { float x, y; };
struct point turned(struct point p) { return (struct point){p.y * 2, p.x + 1}; }

// CHECK-LABEL: root:
// CHECK:       cmov
unsigned root(unsigned x) {
  unsigned result = 0;
  for (unsigned bit = 1u << 30; bit; bit >>= 2) {
    unsigned trial = result + bit;
    if (x >= trial) x -= trial, result = (result >> 1) + bit;
    else result >>= 1;
  }
  return result;
}

// An array that can become values is worth a longer loop's copies at -O1.
// CHEAP-LABEL: mix:
// CHEAP-NOT:   (%rsp
// CHEAP:       .size mix
void mix(unsigned *state, int rounds) {
  unsigned x[6];
  for (int i = 0; i < 6; i++) x[i] = state[i];
  while (rounds--) x[0] += x[1], x[2] ^= x[0], x[3] += x[2], x[4] ^= x[3], x[5] += x[4], x[1] ^= x[5];
  for (int i = 0; i < 6; i++) state[i] = x[i];
}

// A callback that every call passes is inlined.
// CHECK-LABEL: {{^}}count:
// CHECK-NOT:   call is_odd
// CHECK:       .size count
static int is_odd(int x) { return x & 1; }
__attribute__((noinline)) static int count(const int *numbers, int n, int (*test)(int)) {
  int total = 0;
  for (int i = 0; i < n; i++) total += test(numbers[i]);
  return total;
}
int count_odd(const int *numbers, int n) { return count(numbers, n, is_odd); }

// Both ways share one shift, and nothing is extended between the steps.
// CHECK-LABEL: two_bits:
// CHECK:       xorl $40961
// CHECK-NOT:   movzw
// CHECK:       xorl $40961
unsigned short two_bits(unsigned short sum) {
  for (int i = 0; i < 2; i++) {
    if (sum & 1) sum ^= 0x4002, sum >>= 1, sum |= 0x8000;
    else sum >>= 1;
  }
  return sum;
}
