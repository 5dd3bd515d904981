/* Extended inline assembly, with each kind of constraint. */
// NO-NASM: the templates are in GNU syntax
#include "check.h"

int main(void) {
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
  char text[4] = "", *cursor = text;
  unsigned long count = 3;
  asm volatile("rep stosb" : "+D"(cursor), "+c"(count), "=m"(text) : "a"('z'));
  CHECK(cursor == text + 3 && text[2] == 'z');
  asm volatile("jmp 1f; ud2; 1: testl %eax, %eax");
}
