// ms_abi, and the floating types that libgcc computes with, in calls to and from gcc's code.
// RUN: gcc -O2 -c %s -o caller.o && gcc -O2 -DCALLEE -c %s -o callee.o
// RUN: for level in 0 2; do %minicc -O$level --verify-each -DCALLEE %s caller.o && ./a.out \
// RUN:   && %minicc -O$level --verify-each %s callee.o && ./a.out || exit; done
// RUN: %minicc -O2 --verify-each -DCALLEE -DBOTH --run %s
// RUN: echo 'int f(int); __attribute__((ms_abi)) int f(int);' | not %minicc -fsyntax-only - 2>&1 | grep conflicting
#define MS __attribute__((ms_abi))
struct small { float x; short n; };
struct odd { char bytes[3]; };
struct halves { _Float16 a, b, c; };
union mixed { _Float128 q; long n; };

MS double mix(int a, double b, struct odd c, float d, struct small e, float f, long double g);
MS struct small shrink(struct small s);
MS struct odd grow(char a, float b, int c, int d);
MS int clobber(void);
struct halves turn(struct halves h, _Float16 x, _Float128 q, union mixed m);

#ifdef CALLEE
MS double mix(int a, double b, struct odd c, float d, struct small e, float f, long double g) {
  return a + b * c.bytes[2]++ + d * e.n - f + g;
}
MS struct small shrink(struct small s) { return (struct small){s.x / 2, s.n - 1}; }
MS struct odd grow(char a, float b, int c, int d) { return (struct odd){{a, b, c + d}}; }
MS int clobber(void) {
  __asm__ volatile("xorl %%esi, %%esi; xorl %%edi, %%edi; pxor %%xmm6, %%xmm6; pxor %%xmm15, %%xmm15"
                   : : : "rsi", "rdi", "xmm6", "xmm15");
  return 1;
}
struct halves turn(struct halves h, _Float16 x, _Float128 q, union mixed m) {
  return (struct halves){h.c + x, h.a, q + m.q};
}
#endif

#if !defined CALLEE || defined BOTH
static int(MS *const table[])(void) = {clobber};

static int preserves(void) {
  register double last __asm__("xmm15") = 2.5;
  long source = 3;
  __asm__ volatile("" : "+x"(last), "+S"(source));
  int result = table[0]();
  __asm__ volatile("" : "+x"(last), "+S"(source));
  return result + last + source == 6.5;
}

int main(void) {
  struct odd odd = grow(1, 2, 3, 1);
  struct small small = shrink((struct small){3, 7});
  if (odd.bytes[1] != 2 || small.x != 1.5) return 1;
  if (mix(1, 2, odd, 5, small, 7, 0.5) != 32.5 || odd.bytes[2] != 4 || !preserves()) return 2;
  struct halves h = turn((struct halves){1, 2, 3}, 4, 5, (union mixed){6});
  return h.a != 7 || h.b != 1 || h.c != 11;
}
#endif
