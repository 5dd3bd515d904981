// Which register an operand of inline assembly is in, and what fills the rest of it.
// NO-NASM: inline assembly
#include "check.h"

int main(void) {
  register long pinned asm("r10") = 42;
  long copy;
  asm("mov %%r10, %0" : "=r"(copy) : "rm"(pinned));
  CHECK(copy == 42);
  pinned = 43;
  asm("mov %%r10, %0" : "=r"(copy) : "r"((long)pinned));
  CHECK(copy == 43);

  asm("" : "=r"(copy) : "0"((unsigned)OPAQUE(0x1122334455667788)));
  CHECK(copy == 0x55667788);

  int rounded;
  asm("fistl %0" : "=m,m"(rounded) : "t,m"(-2.0L));
  CHECK(rounded == -2);

  struct { long words[4]; } large = {{7}};
  asm volatile("" : : "r,m"(large) : "memory");
  CHECK(large.words[0] == 7);
}
