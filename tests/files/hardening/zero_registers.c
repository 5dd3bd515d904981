// -fzero-call-used-regs and its attribute clear the chosen registers, and never a result.

// RUN: cleared() { %minicc -O2 -S -fzero-call-used-regs=$1 %s -o - | sed -n "/^$2:/,/ret/p" \
// RUN:   | awk '/xor|fldz/ { printf "%%s ", $NF } END { print "." }' | tr -d %%; }; \
// RUN: { for kind in skip used-gpr-arg used-gpr used-arg used all-gpr-arg all-gpr all-arg all; do \
// RUN:   cleared $kind mix; done; cleared all skips; cleared skip asks; cleared used-gpr last; } \
// RUN:   | FileCheck --match-full-lines %s
// RUN: for level in -O0 -O2; do %minicc $level -fzero-call-used-regs=all %s -o t && ./t || exit 1; done
// RUN: not %minicc -fzero-call-used-regs=some -c %s 2>&1 | grep some

// CHECK:      .
// CHECK-NEXT: edi .
// CHECK-NEXT: edi r10d .
// CHECK-NEXT: edi xmm1 .
// CHECK-NEXT: edi r10d xmm1 .
// CHECK-NEXT: ecx edx esi edi r8d r9d .
// CHECK-NEXT: eax ecx edx esi edi r8d r9d r10d r11d .
// CHECK-NEXT: ecx edx esi edi r8d r9d xmm1 xmm2 xmm3 xmm4 xmm5 xmm6 xmm7 .
// CHECK-NEXT: eax ecx {{.*}} r11d xmm1 {{.*}} xmm15 fldz fldz fldz fldz fldz fldz fldz fldz .
double mix(double* p, double x, double y) {
  __asm__ volatile("" ::: "r10");
  return x + y + *p;
}

// CHECK-NEXT: .
__attribute__((zero_call_used_regs("skip"))) int skips(int x) { return x; }

// CHECK-NEXT: edi .
__attribute__((zero_call_used_regs("used-gpr"))) int asks(int x) { return x; }

// CHECK-NEXT: edi .
int (*volatile next)(int) = asks;
int last(int x) {
  int other(int) __asm__("labs");
  return other(x);
}

struct pair { long a, b; };
__attribute__((noinline)) struct pair two(long a) { return (struct pair){a, a + 1}; }
__attribute__((noinline)) _Complex long double wide(long double x) { return __builtin_complex(x, x + 1); }

int main(void) {
  volatile long one = 1;
  double four = 4;
  return mix(&four, one, 2) != 7 || two(one).b != 2 || __imag__ wide(one) != 2 || __real__ wide(one) != 1;
}
