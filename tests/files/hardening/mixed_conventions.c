// Functions whose registers are restricted keep to that beside functions whose registers are not.
// RUN: for level in -O0 -O2; do %minicc $level --verify-each %s -o %t && %t || exit 1; done

__attribute__((ms_abi, noinline, zero_call_used_regs("all"))) long next(long a) { return a + 1; }

static int half(int x) { return x * 0.5; }
__attribute__((target("general-regs-only"), noinline)) int calls_floats(int x) { return half(x) + 1; }

int main(void) {
  long rsi = 11, rdi = 22, result, argument = 1;
  __asm__ volatile("mov %%rsp, %%rbx; sub $256, %%rsp; and $-16, %%rsp; call *%%rax; mov %%rbx, %%rsp"
                   : "=a"(result), "+S"(rsi), "+D"(rdi), "+c"(argument)
                   : "0"(next)
                   : "rbx", "rdx", "r8", "r9", "r10", "r11", "memory");
  volatile int eight = 8;
  return result != 2 || rsi != 11 || rdi != 22 || calls_floats(eight) != 5;
}
