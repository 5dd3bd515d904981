// RUN: %minicc -O2 -S %s -o - | FileCheck %s
// RUN: %minicc -O2 --validate --run %s
#include <string.h>

struct header { char tag, flags; short length; int count; };

// CHECK-LABEL: start:
// CHECK-NEXT: cfi
// CHECK-NEXT: movq $524033, (%rdi)
// CHECK-NEXT: ret
void start(struct header *h) { h->count = 0, h->tag = 1, h->length = 7, h->flags = -1; }

// CHECK-LABEL: put:
// CHECK: bswap
// CHECK-NOT: movb
// CHECK: ret
void put(unsigned char *p, long x) {
  p[0] = x >> 32, p[1] = x >> 24, p[2] = x >> 16, p[3] = x >> 8;
  p[4] = x >> 40, p[5] = x >> 48;
}

// The upper bytes of a short are not in it, `q` may be `p`, and a later store wins.
__attribute__((noinline)) void traps(unsigned char *p, const unsigned char *q, short x) {
  p[0] = x, p[1] = x >> 8, p[2] = x >> 16, p[3] = x >> 24;
  p[4] = 9, p[6] = q[4], p[5] = 1;
  p[8] = 1, memcpy(p + 7, "\2\3", 2), p[9] = 4;
}

int main(void) {
  struct header h;
  unsigned char bytes[16] = {0};
  start(&h);
  put(bytes, 0x0807060504030201);
  traps(bytes + 6, bytes + 6, -2);
  return h.flags != -1 || h.length != 7 || memcmp(bytes, "\5\4\3\2\6\7\376\377\377\377\11\1\11\2\3\4", 16);
}
