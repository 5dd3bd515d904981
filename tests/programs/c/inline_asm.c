/* Extended inline assembly, with each kind of constraint. */
// NO-NASM: the templates are in GNU syntax
#include "check.h"

static int cleanups;
static void count(int* unused) { ++cleanups; }

static int sign(int x) {
  int doubled = x;
  {
    int guard __attribute__((cleanup(count)));
    asm goto("addl %0, %0; js %l[negative]; jz %l3" : "+r"(doubled) : : "cc" : negative, zero);
  }
  return doubled;
negative:
  return doubled - 1000;
zero:
  return 77;
}

static void x87(void) {
  /* More rounds than the stack has registers, so that one left behind is noticed. */
  for (int i = 0; i < 10; i++) {
    long double root = OPAQUE(9);
    asm("fsqrt" : "+t"(root));
    double scaled, sine, cosine;
    asm("fscale" : "=t"(scaled) : "0"(3.0), "u"(OPAQUE(2.0f)));
    asm("fsincos" : "=t"(cosine), "=u"(sine) : "0"(0.0));
    int rounded;
    asm("fistpl %0" : "=m"(rounded) : "t"(6.75) : "st");
    float difference;
    asm("fsub %2, %0" : "=&t"(difference) : "0"(10.0f), "f"(root));
    CHECK(root == 3 && scaled == 12 && sine == 0 && cosine == 1 && rounded == 7 && difference == 7);
  }
}

/* The output is written before the last input is read, and both inputs have one value. */
static __attribute__((noinline)) int early(int x) {
  int fixed, any;
  asm("negl %0; addl %2, %0" : "=&a"(fixed) : "0"(x), "r"(x));
  asm("negl %0; addl %2, %0" : "=&r"(any) : "0"(x), "r"(x));
  return fixed | any;
}
static __attribute__((noinline)) int fifty(void) { return OPAQUE(50); }

int main(void) {
  CHECK(sign(OPAQUE(4)) == 8 && sign(OPAQUE(-4)) == -1008 && sign(OPAQUE(0)) == 77 && cleanups == 3);
  x87();
  CHECK(early(OPAQUE(5)) == 0);
  int returned = fifty(), sum;
  asm("negl %0; addl %2, %0" : "=&a"(sum) : "0"(returned), "r"(returned));
  CHECK(sum == 0);
  short narrow[2] = {-1, 5};
  asm("inc%z0 %0" : "+m"(narrow[0]));
  CHECK(narrow[0] == 0 && narrow[1] == 5);
  long x = OPAQUE(40), y;
  int memory = 1, low, high;
  asm("addq %1, %0" : "+r"(x) : "ri"(2) : "cc");
  CHECK(x == 42);
  asm("incl %0; leaq %c[step](%[from]), %[to]" : "+m"(memory), [to] "=r"(y) : [from] "r"(x), [step] "i"(8));
  CHECK(memory == 2 && y == 50);
  asm("mull %3" : "=a"(low), "=d"(high) : "0"(1 << 30), "rm"(12));
  CHECK(low == 0 && high == 3);
  asm("movq $1, %0; addq %1, %0" : "=&r"(y) : "r"(x));
  CHECK(y == 43);

  unsigned short half = 0x1234;
  asm("xchgb %b0, %h0" : "+Q"(half));
  CHECK(half == 0x3412);
  double root;
  asm("sqrtsd %1, %0" : "=x"(root) : "x"(OPAQUE(16.0)));
  CHECK(root == 4);
  float one;
  asm("movl $0x3f800000, %0" : "=r"(one));
  CHECK(one == 1);
  int isBelow;
  asm("cmpq %2, %1" : "=@ccb"(isBelow) : "r"(x), "r"(y));
  CHECK(isBelow == 1);

  register long fixed asm("r10") = 7;
  asm("movq %%r10, %0; xorl %%ebx, %%ebx" : "=r"(y) : "r"(fixed) : "ebx", "memory");
  CHECK(y == 7 && x == 42);
  asm("movq %1, %0; xorl %%eax, %%eax; xorl %%edx, %%edx" : "=r"(y) : "r"(x) : "0", "1");
  CHECK(y == 42);
  char text[4] = "", *cursor = text;
  unsigned long count = 3;
  asm volatile("rep stosb" : "+D"(cursor), "+c"(count), "=m"(text) : "a"('z'));
  CHECK(cursor == text + 3 && text[2] == 'z');
  asm volatile("jmp 1f; ud2; 1: testl %eax, %eax");
}
