// -fverbose-asm shows the source and marks spills, reloads and pipeline stages, all as comments.

// RUN: %minicc -O1 --pipeline-all -S -fverbose-asm %s -o verbose.s && FileCheck %s < verbose.s
// RUN: %minicc -O1 --pipeline-all -S %s -o plain.s
// RUN: as verbose.s -o verbose.o && as plain.s -o plain.o && cmp verbose.o plain.o
// RUN: %minicc --emit=nasm -fverbose-asm %s -o t.s && nasm -felf64 t.s -o verbose.o
// RUN: %minicc --emit=nasm %s -o t.s && nasm -felf64 t.s -o plain.o && cmp verbose.o plain.o

double outside(void);

// CHECK-LABEL: across:
// CHECK: movsd %xmm0, {{.*}} ## spill %
// CHECK: ## {{.*}}verbose.c:[[#@LINE+4]]: double y = outside();
// CHECK: call outside
// CHECK: (%rsp), %xmm{{.*}} ## reload %
double across(double x) {
  double y = outside();
  return x * y; /* This line ends in a backslash. */ \

}

// CHECK-LABEL: scale:
// CHECK: ## kernel
// CHECK-DAG: ## stage 0
// CHECK-DAG: ## stage {{[1-9]}}
void scale(double* restrict to, const double* restrict from, long n) {
  for (long i = 0; i < n; ++i) to[i] = (from[i] * from[i] + 1) * from[i] + 2;
}
