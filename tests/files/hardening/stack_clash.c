// However a frame grows, and wherever the stack pointer stands, it cannot pass a guard page.

// RUN: for level in -O0 -O2; do for flag in -fstack-clash-protection -fstack-check ""; do \
// RUN:   %minicc --verify-each $level $flag %s -o t && ./t || exit 1; done; done

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

enum { kPage = 4096 };

static sigjmp_buf back;
static char* guard;
static void on_fault(int number) { siglongjmp(back, 1); }

char* volatile reached;
__attribute__((noipa)) void note(char* array) { reached = array; }

void fixed(size_t size) { char array[2 * kPage - 32]; note(array); }
void aligned(size_t size) { _Alignas(2048) char array[kPage - 64]; note(array); }
void page_aligned(size_t size) { _Alignas(4 * kPage) char array[16]; note(array); }
void variable(size_t size) { char array[size]; note(array); }
void aligned_variable(size_t size) { _Alignas(kPage) char array[size]; note(array); }
void after_frame(size_t size) { char array[kPage - 128]; note(array); note(__builtin_alloca(size)); }
void wrapping(size_t size) { note(__builtin_alloca(-size)); reached = guard - 1; }

void on_stack(size_t size, void function(size_t), char* top);
__asm__(".text\non_stack: push %rbp; mov %rsp, %rbp; mov %rdx, %rsp; call *%rsi; leave; ret");

static int passes_guard(void function(size_t), size_t size, size_t room) {
  if (sigsetjmp(back, 1)) return 0;
  on_stack(size, function, guard + kPage + room);
  return reached < guard;
}

int main(void) {
  static char other_stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_ONSTACK}, 0);
  char* pages = mmap(0, 64 * kPage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  guard = (char*)((size_t)(pages + 32 * kPage) & -(4 * kPage)) + 2 * kPage;
  mprotect(guard, kPage, PROT_NONE);

  void (*functions[])(size_t) = {fixed, aligned, page_aligned, variable, aligned_variable,
                                 after_frame, wrapping};
  for (int i = 0; i < 7; i++) {
    for (size_t room = 16; room < kPage + 256; room += room % kPage < 256 ? 16 : 256) {
      for (size_t size = kPage - 32; size < 2 * kPage + 48; size += size % kPage == 32 ? kPage - 64 : 16) {
        if (passes_guard(functions[i], size, room)) return printf("%d %zu %zu\n", i, room, size), 1;
      }
    }
  }
  return 0;
}
