// Names that are words of an assembler, and strings that hold every byte.

#include <string.h>

int rax = 1, byte = 2, rel = 3, section = 4, st0 = 5, wrt = 6, pad = 7, xmm0 = 8, L0_1 = 9;
static int dword = 10, a$b = 11, größe = 12, $first = 13;
int* const pointers[] = {&rax, &byte, &größe, &$first};
int renamed __asm__("with.dot") = 14;

int mov(void) { return rax + byte + rel + section + st0 + wrt + pad + xmm0 + L0_1; }
static int call(void) { return ++dword + ++a$b + ++größe + ++$first; }
int (*volatile jmp)(void) = call;

#define FOUR(n) n, n + 1, n + 2, n + 3
#define SIXTEEN(n) FOUR(n), FOUR(n + 4), FOUR(n + 8), FOUR(n + 12)
#define SIXTY_FOUR(n) SIXTEEN(n), SIXTEEN(n + 16), SIXTEEN(n + 32), SIXTEEN(n + 48)
unsigned char bytes[] = {SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128), SIXTY_FOUR(192)};
const char* volatile awkward = "\"`'; # %1 /* \0011 \\";
const char* volatile split = "ab\0cd";
const char* volatile tail = "suffix" + 3;

int main(void) {
  if (mov() != 45 || jmp() != 50 || renamed != 14) return 1;
  if (*pointers[1] != 2 || *pointers[2] != 13 || *pointers[3] != 14) return 2;
  for (int i = 0; i < 256; ++i) {
    if (bytes[i] != i) return 3;
  }
  static const char spelled[] = {34, 96, 39, 59, 32, 35, 32, 37, 49, 32, 47, 42, 32, 1, 49, 32, 92, 0};
  if (strcmp(awkward, spelled) != 0) return 4;
  return split[3] != 'c' || strcmp(tail, "fix") != 0 || tail[-3] != 's';
}
