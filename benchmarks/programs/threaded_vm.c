// An interpreter that dispatches by computed goto.
#include "stack_machine.h"

#define ADDRESS(name, work) &&do_##name,
#define HANDLER(name, work) do_##name: work; goto *handlers[*next++];

long interpret(const int *code, long *variables) {
  static void *const handlers[] = {INSTRUCTIONS(ADDRESS)};
  long stack[16], *below = stack, top = 0;
  const int *next = code;
  goto *handlers[*next++];
  INSTRUCTIONS(HANDLER)
}
