// RUN: %minicc -O2 --validate -S %s -o - | FileCheck %s
typedef unsigned __int128 Wide;
typedef unsigned long Word;

// CHECK-LABEL: accumulate:
// CHECK:         mulq (
// CHECK-NEXT:    addq
// CHECK-NEXT:    adcq
Wide accumulate(const Word *a, const Word *b, long n) {
  Wide sum = 0;
  for (long i = 0; i < n; i++) sum += (Wide)a[i] * b[i];
  return sum;
}

// CHECK-LABEL: subtract:
// CHECK:         subq
// CHECK-NEXT:    sbbq
Wide subtract(Wide a, Wide b) { return a - b; }

// CHECK-LABEL: by_hand:
// CHECK:         addl
// CHECK-NEXT:    adcl $0
void by_hand(unsigned *restrict count, unsigned more) {
  unsigned low = count[0] + more, high = count[1] + (low < more);
  count[0] = low, count[1] = high;
}

// The sum is compared with something else.
// CHECK-LABEL: no_carry:
// CHECK-NOT:     adc
Word no_carry(Word a, Word b, Word c) { return c + (a + b < c); }

// The loads extend what they bring to the phi.
// CHECK-LABEL: through_phi:
// CHECK-NOT:     {{movs.. %}}
// CHECK:         .size
long through_phi(const signed char *p) {
  long sum = 0;
  for (signed char c = *p; c; c = *++p) sum = sum * 3 + c;
  return sum;
}
