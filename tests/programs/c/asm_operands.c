// Which register an operand of inline assembly is in, and what fills the rest of it.
// NO-NASM: inline assembly
#include "check.h"

// A high byte cannot be encoded beside r8 to r15, which are all that the arguments leave free.
__attribute__((noinline)) long second_byte(long a, long b, long c, long d) {
  unsigned byte;
  asm("movzbl %h1, %0" : "=&R"(byte) : "Q"(a));
  return byte + a * b + c * d;
}

int main(void) {
  CHECK(second_byte(OPAQUE(0x1234), 2, 3, 4) == 0x12 + 0x2468 + 12);

  register long pinned asm("r10") = 42;
  long copy;
  asm("mov %%r10, %0" : "=r"(copy) : "rm"(pinned));
  CHECK(copy == 42);
  pinned = 43;
  asm("mov %%r10, %0" : "=r"(copy) : "r"((long)pinned));
  CHECK(copy == 43);

  register long in_rax asm("rax") = 1;
  asm("lea (%1,%2), %0" : "=r"(copy) : "Q"(OPAQUE(20L)), "r"(in_rax));
  CHECK(copy == 21);

  asm("lea (%1,%2), %0" : "=r"(copy) : "R"(OPAQUE(30L)), "A"(OPAQUE(1L)));
  CHECK(copy == 31);
  asm("lea (%1,%2), %0" : "=R"(copy) : "R"(OPAQUE(40L)), "R"(OPAQUE(1L)) : "rax", "rbx", "rcx", "rdx");
  CHECK(copy == 41);

  asm("" : "=r"(copy) : "0"((unsigned)OPAQUE(0x1122334455667788)));
  CHECK(copy == 0x55667788);

  int rounded;
  asm("fistl %0" : "=m,m"(rounded) : "t,m"(-2.0L));
  CHECK(rounded == -2);

  struct { long words[4]; } large = {{7}};
  asm volatile("" : : "r,m"(large) : "memory");
  CHECK(large.words[0] == 7);
}
