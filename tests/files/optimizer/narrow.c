// RUN: %minicc -O1 --validate --stop-after=fold-for-machine %s | FileCheck %s
// RUN: %minicc -O2 --validate --remarks=unroll -c %s 2>&1 | FileCheck %s --check-prefix=COUNTED

// CHECK-LABEL: function @hash
// CHECK:         phi i32
// CHECK-NOT:     {{zext i16|65535}}
// CHECK:         return
unsigned short hash(const unsigned char *p, long n) {
  unsigned short sum = 1;
  for (long i = 0; i < n; i++) sum = sum * 31 + p[i];
  return sum;
}

// The shift reads the bits that the mask clears.
// CHECK-LABEL: function @needed
// CHECK:         {{zext i8|and i32 .*, 255}}
// CHECK:         lshr
unsigned char needed(unsigned char x, int n) {
  while (n--) x = (x >> 1) + x * 5;
  return x;
}

// Two branches on one bit become one select, and the counter is an ordinary one.
// CHECK-LABEL: function @crc
// CHECK:         select
// CHECK-NOT:     {{select|and i32 .*, 255$}}
// CHECK:         branch
// CHECK-NOT:     branch
// CHECK:         return
// COUNTED: loop unrolled: it runs 8 times
unsigned short crc(unsigned short state) {
  for (unsigned char bit = 0; bit < 8; bit++) {
    unsigned char carry;
    if (state & 1) state ^= 0x4002, carry = 1; else carry = 0;
    state >>= 1;
    if (carry) state |= 0x8000; else state &= 0x7fff;
  }
  return state;
}

// This counter does wrap.
// CHECK-LABEL: function @wrapping
// CHECK:         and i32 {{.*}}, 255
int wrapping(const int *a, unsigned char from, unsigned char to) {
  int sum = 0;
  for (unsigned char i = from; i != to; i++) sum += a[i];
  return sum;
}
