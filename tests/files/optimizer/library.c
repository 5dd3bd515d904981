// Calls of the library that cost more than what they do.
// RUN: %minicc -O2 -S %s -o - | FileCheck %s
#include <math.h>
#include <string.h>

// CHECK-LABEL: simple:
// CHECK-NOT: {{call|jmp [a-z]}}
double simple(double x, double y, char *s) {
  if (!strcmp(s, "if") || strlen(s) == 0) strcpy(s, "else");
  return pow(x, 2) + floor(x) + fmax(x, y) + exp(2) + sqrt(x * x + y * y);
}

// CHECK-LABEL: turn:
// CHECK: call sin
// CHECK: call cos
// CHECK: mulpd
void turn(double *x, int n, double angle) {
  for (int i = 0; i < n; i++) x[i] = x[i] * sin(angle) + cos(angle);
}
