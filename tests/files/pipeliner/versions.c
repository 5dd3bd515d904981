// The vectorizer tells the pipeliner what it has made and what it has proved.
// RUN: %minicc -O2 --function=polynomial --stop-after=vectorize %s -o vectors.mir
// RUN: FileCheck %s --check-prefix=FACTS < vectors.mir
// RUN: %minicc --passes= --emit=mir vectors.mir | diff - vectors.mir
// RUN: %minicc -O2 --function=polynomial --remarks=modulo-schedule,modulo-expand -c %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='at run time' --implicit-check-not='remark: pipelined'
// RUN: for flags in '' --pipeline-all '--pipeline-all -mtune=textbook'; do \
// RUN:   %minicc -O2 $flags --verify-each --run %s || exit 1; done

#define POLYNOMIAL(t) \
  (((((((((t + 1) * t + 2) * t + 3) * t + 4) * t + 5) * t + 6) * t + 7) * t + 8) * t)

// FACTS-LABEL: function @polynomial
// FACTS:       : main safe 6{{$}}
// FACTS:       : fallback{{$}}
// CHECK:       remark: pipelined: II
// CHECK:       remark: not pipelined: it is the fallback loop
__attribute__((noinline)) void polynomial(double *y, const double *x, long n) {
  for (long i = 0; i < n; i++) {
    double t = x[i];
    y[i] = POLYNOMIAL(t) * 1e-3;
  }
}

// A pointer's steps are counted too. This body is too short to pipeline.
// FACTS-LABEL: function @negate
// FACTS:       : main safe 1{{$}}
// FACTS:       : remainder trips 7{{$}}
__attribute__((noinline)) void negate(int *p, int *end) {
  for (; p != end; p++) *p = -*p;
}

int main(void) {
  enum { kLength = 40, kReach = 14, kRoom = kLength + 2 * kReach };
  for (int lead = -kReach; lead <= kReach; lead++) {
    for (int n = 0; n <= kLength; n++) {
      double fast[kRoom];
      volatile double slow[kRoom];
      for (int i = 0; i < kRoom; i++) slow[i] = fast[i] = i / 64.0;
      polynomial(fast + kReach + lead, fast + kReach, n);
      for (int i = kReach; i < kReach + n; i++) slow[i + lead] = POLYNOMIAL(slow[i]) * 1e-3;
      for (int i = 0; i < kRoom; i++)
        if (fast[i] != slow[i]) return 1;
    }
  }
  for (int n = 0; n < 12; n++) {
    int numbers[12] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    negate(numbers, numbers + n);
    for (int i = 0; i < 12; i++)
      if (numbers[i] != (i < n ? -1 : 1)) return 2;
  }
  return 0;
}
