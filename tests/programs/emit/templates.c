// The templates of inline assembly: modifiers, dialects, labels, and sections of its own.
// NO-NASM: it has inline assembly

#include <stdlib.h>

#define CHECK(condition) ((condition) ? (void)0 : exit(__LINE__))

__asm__(
    ".macro triple register; lea (\\register,\\register,2), \\register; .endm\n"
    ".globl seven; .type seven, @function; seven: mov $7, %eax; ret\n"
    ".data; .globl eight; eight: .long 8");
int seven(void);
extern int eight;
long pair[2] = {20, 21};

static inline __attribute__((always_inline)) long magnitude(long x) {
  __asm__("test %0, %0; jns .Ldone%=; neg %0; .Ldone%=:" : "+r"(x));
  return x;
}

static int classify(int x) {
  __asm__("1: dec %0; cmp $9, %0; jg 1b" : "+r"(x));
  switch (x) {
    case 0: return seven();
    case 1: return 11;
    case 2: return eight;
    case 3: return rand();
    case 4: return abs(eight);
    case 9: return seven() + eight;
    default: return -1;
  }
}

int main(void) {
  long x = 0x1122334455667788;
  __asm__("xchg %b0, %h0" : "+a"(x));
  CHECK(x == 0x1122334455668877);
  __asm__("movzwl %w0, %k0" : "+r"(x));
  CHECK(x == 0x8877);
  __asm__("{movq %1, %0|mov %0, %1}; triple %0" : "=r"(x) : "i"(5));
  CHECK(x == 15);
  __asm__("lea %c1(%0), %0; add $%n2, %0" : "+r"(x) : "i"(100), "i"(4));
  CHECK(x == 111);
  __asm__("mov %H1, %0" : "=r"(x) : "m"(pair));
  CHECK(x == 21);
  __asm__("mov %a1, %0" : "=r"(x) : "r"(pair) : "memory");
  CHECK(x == 20);
  __asm__("mov %c1(%%rip), %0" : "=r"(x) : "i"(&pair[1]) : "memory");
  CHECK(x == 21);
  short narrow = -1;
  __asm__("inc%z0 %0" : "+r"(narrow));
  CHECK(narrow == 0);

  const int* aside;
  __asm__(".pushsection .rodata; 1: .long 42; .popsection; lea 1b(%%rip), %0" : "=r"(aside));
  CHECK(*aside == 42);
  CHECK(magnitude(-x) + magnitude(x) == 42);
  CHECK(classify(1) == 7 && classify(3) == 8 && classify(50) == 15);
  return 0;
}
