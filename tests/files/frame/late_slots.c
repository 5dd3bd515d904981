// The verifier accepts a vector that is spilled before allocation, and a parameter far up the stack.
// RUN: %minicc -O2 -mavx2 -c --verify-each %s

typedef int Vector __attribute__((vector_size(32)));
#define TEN(M, p) M(p##0) M(p##1) M(p##2) M(p##3) M(p##4) M(p##5) M(p##6) M(p##7) M(p##8) M(p##9)
#define FIFTY(M, p) TEN(M, p##0) TEN(M, p##1) TEN(M, p##2) TEN(M, p##3) TEN(M, p##4)
#define ALL(M) FIFTY(M, 1) FIFTY(M, 2) FIFTY(M, 3) FIFTY(M, 4) FIFTY(M, 5) FIFTY(M, 6) FIFTY(M, 7) FIFTY(M, 8)
volatile Vector out;
volatile int flag, sink;
#define PUT(n) out = x + n;
#define BRANCH(n) if (flag) sink = n;
void long_lived(Vector x) { ALL(PUT) ALL(BRANCH) ALL(PUT) }

struct Huge { char bytes[40 << 20]; };
int far_up(struct Huge huge, int a, int b, int c, int d, int e, int f, int g) { return huge.bytes[0] + g; }
