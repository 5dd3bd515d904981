// A stack machine for tail duplication: the dispatch at the top of the loop is copied into each
// handler, so each gets its own indirect jump to predict. Try --remarks, and -fno-tail-dup.
#include <stdio.h>

enum { PUSH, LOAD, STORE, SUBTRACT, MULTIPLY, JUMP_IF, PRINT, HALT };

void interpret(const int *code) {
  long stack[16], variables[2] = {0};
  long *top = stack;
  for (const int *next = code;;) {
    switch (*next++) {
      case PUSH: *top++ = *next++; break;
      case LOAD: *top++ = variables[*next++]; break;
      case STORE: variables[*next++] = *--top; break;
      case SUBTRACT: top--, top[-1] -= *top; break;
      case MULTIPLY: top--, top[-1] *= *top; break;
      case JUMP_IF: next = *--top ? code + *next : next + 1; break;
      case PRINT: printf("%ld\n", *--top); break;
      case HALT: return;
    }
  }
}

int main(void) {
  enum { N, PRODUCT, LOOP = 8 };
  static const int factorial[] = {
      PUSH, 20, STORE, N,                                // n = 20
      PUSH, 1, STORE, PRODUCT,                           // product = 1
      LOAD, PRODUCT, LOAD, N, MULTIPLY, STORE, PRODUCT,  // loop: product *= n
      LOAD, N, PUSH, 1, SUBTRACT, STORE, N,              // n -= 1
      LOAD, N, JUMP_IF, LOOP,                            // if (n) goto loop
      LOAD, PRODUCT, PRINT, HALT,
  };
  interpret(factorial);
  return 0;
}
