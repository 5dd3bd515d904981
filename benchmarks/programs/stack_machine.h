// A stack machine's instructions, and a program for it, which two interpreters share.
#pragma once
#include "common.h"

// Each instruction's name and work. The top of the stack is kept in `top`.
#define INSTRUCTIONS(X)                                       \
  X(PUSH, *below++ = top; top = *next++)                      \
  X(LOAD, *below++ = top; top = variables[*next++])           \
  X(STORE, variables[*next++] = top; top = *--below)          \
  X(ADD, top = *--below + top)                                \
  X(MULTIPLY, top = *--below * top)                           \
  X(AND, top = *--below & top)                                \
  X(SHIFT, top = *--below >> top)                             \
  X(LESS, top = *--below < top)                               \
  X(JUMP, next = code + *next)                                \
  X(JUMP_UNLESS, next = top ? next + 1 : code + *next; top = *--below) \
  X(RETURN, return top)

#define OPCODE(name, work) name,
enum { INSTRUCTIONS(OPCODE) };

long interpret(const int *code, long *variables);

int main(void) {
  // Adds up the lengths of the Collatz sequences of the numbers below LIMIT.
  enum { LIMIT, START, N, STEPS };
  enum { OUTER = 0, INNER = 11, EVEN = 44, NEXT = 53, END = 62 };
  static const int code[] = {
      /* OUTER */ LOAD, START, LOAD, LIMIT, LESS, JUMP_UNLESS, END,
      LOAD, START, STORE, N,
      /* INNER */ PUSH, 1, LOAD, N, LESS, JUMP_UNLESS, NEXT,
      LOAD, STEPS, PUSH, 1, ADD, STORE, STEPS,
      LOAD, N, PUSH, 1, AND, JUMP_UNLESS, EVEN,
      LOAD, N, PUSH, 3, MULTIPLY, PUSH, 1, ADD, STORE, N, JUMP, INNER,
      /* EVEN */ LOAD, N, PUSH, 1, SHIFT, STORE, N, JUMP, INNER,
      /* NEXT */ LOAD, START, PUSH, 1, ADD, STORE, START, JUMP, OUTER,
      /* END */ LOAD, STEPS, RETURN,
  };
  long variables[] = {[LIMIT] = 70000, [START] = 1, [STEPS] = 0};
  printf("%ld steps\n", interpret(code, variables));
  return 0;
}
