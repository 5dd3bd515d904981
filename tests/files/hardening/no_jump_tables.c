// RUN: for level in -O0 -O2; do %minicc $level -S %s -o - | grep -q 'jmp.\*' && \
// RUN:   %minicc $level -fno-jump-tables -S %s -o t.s && not grep 'jmp.\*' t.s && %minicc t.s -o t && ./t || exit 1; done

volatile int total;

__attribute__((noinline)) void add_from(int n) {
  switch (n) {
    case 0: total += 1;
    case 1: total += 2;
    case 2: total += 4;
    case 3: total += 8;
    case 4: total += 16;
    case 5: total += 32;
    case 6: total += 64;
  }
}

int main(void) {
  for (int n = 0; n < 8; n++) {
    total = 0;
    add_from(n);
    if (total != 128 - (1 << n)) return 1;
  }
  return 0;
}
