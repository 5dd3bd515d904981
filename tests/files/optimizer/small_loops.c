// Choices that matter in a short loop.
// RUN: %minicc -O2 -S %s -o - --remarks=inline,vectorize 2> remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=REMARK < remarks

// CHECK-LABEL: hash:
// CHECK-NOT: {{imul|xchg}}
unsigned long hash(const char *p) {
  unsigned long h = 5381;
  while (*p) h = h * 33 + *p++;
  return h;
}

// CHECK-LABEL: multiples:
// CHECK: imull $-1431655765
// CHECK-NOT: imul
// CHECK: rep bsf
int multiples(int x, unsigned bits) { return x % 6 == 0 ? __builtin_ctz(bits) : 0; }

// REMARK: :[[@LINE+2]]:{{.*}} loop not vectorized: an iteration depends on what one of the last few
void spread(unsigned *w) {
  for (int i = 8; i < 80; i++) w[i] = w[i - 3] ^ w[i - 8];
}

static long power(long base, long exponent, long modulus) {
  long result = 1;
  for (base %= modulus; exponent > 0; exponent >>= 1, base = base * base % modulus) {
    if (exponent & 1) result = (result * base + (base >> 3 ^ exponent) + (result >> 5 | 3)) % modulus;
  }
  return result * 3 + (base ^ exponent >> 2) + (result >> 7);
}

// CHECK-LABEL: powers:
// CHECK-NOT: {{div|call}}
long powers(long a, long b) { return power(a, b, 1000003) + power(b, a, 999983); }
