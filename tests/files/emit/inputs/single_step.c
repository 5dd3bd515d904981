// Runs `subject` one instruction at a time, and unwinds the stack from each. Built with gcc.

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>

long subject(void);
long stepThrough(void);
extern char afterCall[];

// Gives each callee-saved register its DWARF number plus 100, and sets the trap flag for one call.
__asm__(
    "stepThrough: push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; push %rax\n"
    "  mov $103, %ebx; mov $106, %ebp; mov $112, %r12d; mov $113, %r13d; mov $114, %r14d\n"
    "  mov $115, %r15d; pushfq; orq $0x100, (%rsp); popfq; call subject\n"
    "afterCall: pushfq; andq $~0x100, (%rsp); popfq\n"
    "  pop %rcx; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret\n"
    "afterStepThrough:");
extern char afterStepThrough[];

static int steps;

static _Unwind_Reason_Code visit(struct _Unwind_Context* frame, void* isRight) {
  char* address = (char*)_Unwind_GetIP(frame);
  if (address < (char*)stepThrough || address >= afterStepThrough) return _URC_NO_REASON;
  static const int kSaved[] = {3, 6, 12, 13, 14, 15};
  *(int*)isRight = 1;
  for (int i = 0; i < 6; ++i) *(int*)isRight &= _Unwind_GetGR(frame, kSaved[i]) == 100U + kSaved[i];
  return _URC_END_OF_STACK;
}

static void onStep(int signal, siginfo_t* info, void* context) {
  int isRight = 0;
  _Unwind_Backtrace(visit, &isRight);
  if (++steps, isRight) return;
  printf("cannot unwind from subject%+ld\n", (long)((char*)info->si_addr - (char*)subject));
  exit(1);
}

int main(void) {
  // The handler has a stack of its own, so that it disturbs nothing below the stack pointer.
  static char stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, 0);
  sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = onStep, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
  long result = stepThrough();
  printf("%ld after %s steps\n", result, steps > 100 ? "many" : "few");
}
