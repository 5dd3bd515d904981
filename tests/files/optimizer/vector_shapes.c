// Each shape of loop that the vectorizer takes, and those that it must leave. The `loops` suite
// compares the results of such loops with gcc's.

// RUN: %minicc -O2 -S %s -o %t.s --verify-each --validate --remarks=vectorize,slp-vectorize 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WHY && FileCheck %s < %t.s
// RUN: %minicc -O2 -march=x86-64-v3 -S %s -o - --verify-each | FileCheck %s --check-prefix=AVX
// RUN: %minicc -O2 -ffast-math -S %s -o - | FileCheck %s --check-prefix=FAST
// RUN: for flags in '-Ofast -O2' '-fno-fast-math -Ofast' '-Ofast -fno-associative-math' \
// RUN:   '-Ofast -fsigned-zeros' '-Ofast -ftrapping-math' '-Ofast -fno-finite-math-only' \
// RUN:   '-O2 -ffast-math -fno-unsafe-math-optimizations'; do \
// RUN:   %minicc $flags -S %s -o - | FileCheck %s --check-prefix=EXACT || exit 1; done
// RUN: %minicc -O2 -fno-tree-vectorize -S %s -o - | not grep -E '(add|mul)p[sd]|padd'
// RUN: %minicc -O2 -fno-tree-loop-vectorize -S %s -o - | not grep padd
// RUN: %minicc -O2 -fno-tree-slp-vectorize -c %s --remarks=slp-vectorize 2>&1 | not grep became

typedef unsigned char byte;

// CHECK-LABEL: average:
// CHECK:       paddw
// CHECK:       packuswb
// AVX-LABEL:   average:
// AVX:         vpaddw {{.*}}ymm
// WHY:         [[@LINE+2]]:{{.*}} 16 iterations at once
void average(byte* restrict to, const byte* a, const byte* b, int n) {
  for (int i = 0; i < n; i++) to[i] = (a[i] + b[i] + 1) >> 1;
}

// CHECK-LABEL: dot:
// CHECK:       pmaddwd
int dot(const short* a, const short* b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

// CHECK-LABEL: distance:
// CHECK:       psadbw
int distance(const byte* a, const byte* b, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += __builtin_abs(a[i] - b[i]);
  return sum;
}

// CHECK-LABEL: clamp:
// CHECK-NOT:   pcmpgt
// CHECK:       packssdw
void clamp(short* restrict to, const int* from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i] > 32767 ? 32767 : from[i] < -32768 ? -32768 : from[i];
}

// CHECK-LABEL: blend:
// CHECK:       pmulhuw
void blend(byte* restrict to, const byte* a, const byte* alpha, int n) {
  for (int i = 0; i < n; i++) to[i] = a[i] * alpha[i] / 255;
}

// CHECK-LABEL: exchange:
// CHECK:       shufps
// CHECK:       unpcklps
void exchange(float* restrict to, const float* from, int n) {
  for (int i = 0; i < n; i++) {
    to[2 * i] = from[2 * i + 1] * from[2 * i];
    to[2 * i + 1] = from[2 * i] - from[2 * i + 1];
  }
}

// It reads the elements between those that it needs, and none after the last.
// CHECK-LABEL: evens:
// CHECK:       shufps
void evens(float* restrict to, const float* from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[2 * i] * 3;
}

// CHECK-LABEL: reverse:
// CHECK:       pshufd $27
void reverse(int* restrict to, const int* from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[n - i];
}

// The lanes that skip the division divide 0 by 1.
// CHECK-LABEL: invert:
// CHECK:       cmpltps
// CHECK:       andnps
// CHECK:       divps
void invert(float* restrict to, const float* from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i] > 0 ? 3 / from[i] : 0;
}

// WHY: [[@LINE+2]]:{{.*}} only some iterations make a store
void sometimes_stores(int* restrict to, const int* from, int n) {
  for (int i = 0; i < n; i++) if (from[i]) to[i] = 1;
}

// WHY: [[@LINE+2]]:{{.*}} only some iterations make a load
void sometimes_loads(int* restrict to, const int* flags, const int* from, int n) {
  for (int i = 0; i < n; i++) to[i] = flags[i] ? from[i] : 0;
}

// CHECK-LABEL: total:
// CHECK-NOT:   addps
// EXACT-LABEL: total:
// EXACT-NOT:   addps
// EXACT:       .size total
// FAST-LABEL:  total:
// FAST:        addps
float total(const float* from, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += from[i];
  return sum;
}

// CHECK-LABEL: product:
// CHECK:       mulpd
// WHY:         outer loop vectorized
void product(double* to, const double* row, const double* matrix, int n) {
  for (int j = 0; j < n; j++) {
    double sum = 0;
    for (int k = 0; k < n; k++) sum += row[k] * matrix[k * n + j];
    to[j] = sum;
  }
}

struct point {
  double x, y;
};

// CHECK-LABEL: advance:
// CHECK:       mulpd
// CHECK:       addpd
// WHY:         2 stores and what they store became vectors
void advance(struct point* restrict at, const struct point* speed, double time) {
  at->x += speed->x * time;
  at->y += time * speed->y;
}

// The first store may change what the second needs.
// CHECK-LABEL: may_overlap:
// CHECK-NOT:   mulpd
void may_overlap(double* to, const double* from) {
  to[0] = from[0] * 3 + 1;
  to[1] = from[1] * 3 + 1;
}
