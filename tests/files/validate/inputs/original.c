#ifndef EDIT
#define EDIT 0
#endif

void first(void), second(void), take(int *);
int state;
const char greeting[] = {EDIT == 13 ? 'H' : 'h', 'i'};

int rare(int x) { return x == 123456789 && EDIT != 1; }

int overlap(int *p, int *q) {
  *p = 1;
  *q = 2;
  return EDIT == 2 ? 1 : *p;
}

unsigned sum(const unsigned *p, int n) {
  unsigned total = 0;
#if EDIT == 3
  if (n == 0) n = 1;
#endif
  for (int i = 0; i < n; i++) total += p[i];
  return total;
}

int report(void) {
#if EDIT != 5
  state = 1;
#endif
#if EDIT == 4
  second(), first();
#else
  first(), second();
#endif
  return EDIT == 6 ? 1 : state;
}

void lend(void) {
  int local = EDIT == 7 ? 8 : 7;
  take(&local);
}

int wrap(int x) {
#if EDIT == 8
  return x + 1;
#elif EDIT == 10
  while (x == 77) {}
#elif EDIT == 11
  __asm__("nop");
#endif
  return (unsigned)x + 1;
}

#if EDIT != 12
int peek(const int *p, int wanted) {
#if EDIT == 9
  return *p & -(wanted != 0);
#else
  return wanted ? *p : 0;
#endif
}
#endif

int divide(int a, int b) {
#if EDIT == 20
  if (b == 0) return 0;
#endif
  return a / b;
}

// What depends on where a variable lies can differ between any two compilations.
long where(int n) {
  int a, b;
  return n ? (long)&a >> 20 : &a < &b;
}
