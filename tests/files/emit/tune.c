// The scheduler takes its latencies from the processor that -mtune names.

// RUN: %minicc --remarks=modulo-schedule --pipeline-all -c %s -o t.o 2> default
// RUN: %minicc --remarks=modulo-schedule --pipeline-all -mtune=znver4 -c %s -o t.o 2>&1 | diff - default
// RUN: FileCheck %s --check-prefix=ZEN < default
// RUN: %minicc --remarks=modulo-schedule --pipeline-all -mtune=haswell -c %s -o t.o 2>&1 | FileCheck %s --check-prefix=HASWELL
// RUN: for cpu in $(gcc -mtune=none -xc -c /dev/null 2>&1 | sed -n 's/;.*//; s/.*switch are: //p' | grep .) x86-64-v3 i686; \
// RUN:   do %minicc -O2 -mtune=$cpu -c %s -o t.o || exit 1; done
// RUN: for cpu in native generic atom k8 nano; do %minicc --pipeline-all -mtune=$cpu -c %s -o t.o || exit 1; done
// RUN: not %minicc -mtune=abacus -c %s -o t.o 2>&1 | FileCheck %s --check-prefix=UNKNOWN

// Each product waits for the one before, which takes 3 cycles on one and 5 on the other.
// ZEN: II {{(= )?}}3
// HASWELL: II {{(= )?}}5
// UNKNOWN: error: -mtune names an unknown processor, 'abacus'
double product(const double* x, long n) {
  double result = 1;
  for (long i = 0; i < n; ++i) result *= x[i] + 1;
  return result;
}
