// An interpreter that dispatches by a switch in a loop.
#include "stack_machine.h"

#define CASE(name, work) case name: work; break;

long interpret(const int *code, long *variables) {
  long stack[16], *below = stack, top = 0;
  for (const int *next = code;;) {
    switch (*next++) { INSTRUCTIONS(CASE) }
  }
}
