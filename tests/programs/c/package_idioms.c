// What packages have needed of gcc.
// NO-NASM: inline assembly
#include <string.h>

void undefined(void);

__attribute__((noinline)) static long choices(long a, long b) {
  long result;
  __asm__("movq %1, %0; subq %2, %0" : "=&a"(result) : "SD"(a), "SD"(b) : "cc");
  __asm__("addq %1, %0" : "+r,m"(result) : "i,r"(b) : "cc");
  __asm__("addq %1, %0" : "+r,m"(result) : "i,r"(2) : "cc");
  return result;
}

/// A collector finds the caller's registers in the frame.
__attribute__((noinline)) static int findsOnStack(long complement, long *top) {
  __builtin_unwind_init();
  volatile long here = 0;
  for (volatile long *word = (long *)__builtin_frame_address(0) - 8; word < top; word++) here |= ~*word == complement;
  return here;
}

static int collects(void) {
  register long kept __asm__("r14");
  __asm__ volatile("movabsq $0x1234567890abcdef, %0" : "=r"(kept));
  int found = findsOnStack(~0x1234567890abcdef, __builtin_frame_address(0));
  __asm__ volatile("" : : "r"(kept));
  return found;
}

__attribute__((noreturn, cold)) void stop(void);
__attribute__((copy(stop))) void halt(void);
_Static_assert(__builtin_has_attribute(halt, noreturn) && !__builtin_has_attribute(halt, weak), "");

int main(int argc, char **argv) {
  const int extra = 3 * sizeof(long);
  struct { char bytes[8 + extra]; } message;
  struct { long wide : 63; unsigned narrow : 3; } fields = {0};
  volatile long big = 1L << 61;
  if ((argc & 0) || (argc && 0) || argc * 0 == 1) undefined();
  if (sizeof message != 32 || choices(50, 8) != 52 || !collects()) return 1;
  if (__builtin_mul_overflow_p(big, -2, fields.wide) || !__builtin_mul_overflow_p(big, 2, fields.wide)) return 2;
  if (__builtin_add_overflow_p(argc, 6, fields.narrow) || !__builtin_add_overflow_p(argc, 7, fields.narrow)) return 3;
  return __builtin_assoc_barrier(argc + 0.5) != 1.5;
}
