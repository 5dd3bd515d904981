// The source of the .mir files beside it, which release 0.1.0 wrote. None of them may change.
int printf(const char *, ...);
int _setjmp(void *);
void longjmp(void *, int);

struct pair { int whole; double part; };
_Thread_local int calls;
static long started;
__attribute__((constructor)) static void start(void) { started = 7; }

__attribute__((noinline)) void add(int *restrict to, const int *from, int count) {
  for (int i = 0; i < count; i++) to[i] += from[i];
}
__attribute__((noinline)) void horner(double *restrict y, const double *x, long count) {
  for (long i = 0; i < count; i += 2) y[i] = (((x[i] + 1) * x[i] + 2) * x[i] + 3) * x[i];
}
static inline unsigned rotate(unsigned value) {
  __asm__("roll %1, %0" : "+r"(value) : "i"(4) : "cc");
  return value;
}
__attribute__((noinline)) struct pair halve(struct pair pair) {
  __atomic_fetch_add(&calls, 1, __ATOMIC_SEQ_CST);
  return (struct pair){pair.whole / 2, (double)((long double)pair.part / 2)};
}
struct pair half(struct pair) __attribute__((alias("halve")));
__attribute__((noinline)) long sum(int count, ...) {
  __builtin_va_list list;
  long items[count], total = 0;
  __builtin_va_start(list, count);
  for (int i = 0; i < count; i++) items[i] = __builtin_va_arg(list, long);
  while (count--) total = total * 10 + items[count];
  return total;
}
__attribute__((noinline)) int run(const unsigned char *code) {
  static void *const steps[] = {&&stop, &&step};
  int value = 1;
step:
  switch (value % 6) {
    case 0: value += 5; break;
    case 1: value *= 3; break;
    case 2: value -= calls; break;
    case 3: value <<= 2; break;
    case 4: value ^= 9; break;
  }
  goto *steps[*code++];
stop:
  return value;
}
__attribute__((noinline)) int leave(void) {
  static long place[32];
  if (_setjmp(place)) return 3;
  longjmp(place, 1);
  return 0;
}

int to[9] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, from[9] = {[8] = 30};
double x[40] = {[38] = 2}, y[40];
int main(int argc, char **argv) {
  add(to, from, 9);
  horner(y, x, 40);
  struct pair pair = half((struct pair){42, 5});
  printf("%ld %d %g %u %d %g %ld %d %d\n", started, to[8], y[38], rotate(argc), pair.whole, pair.part,
         sum(3, 1L, 2L, 3L), run((const unsigned char *)"\1\1"), leave());
}
