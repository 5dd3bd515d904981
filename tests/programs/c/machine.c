/* The builtins and headers that are about the processor and the stack. */
// NO-NASM: they are inline assembly, and unwinding needs tables
#define _GNU_SOURCE
#include <cpuid.h>
#include <link.h>
#include <unwind.h>

#include "check.h"

static void* buffer[5];
static __attribute__((noinline)) void jump(void) { __builtin_longjmp(buffer, 1); }

static __attribute__((noinline)) int land(int kept) {
  volatile int rounds = 0;
  if (__builtin_setjmp(buffer)) ++rounds;
  if (rounds < 3) jump();
  return kept + rounds;
}

static _Unwind_Reason_Code count_frame(struct _Unwind_Context* context, void* count) {
  *(int*)count += _Unwind_GetIP(context) != 0;
  return _URC_NO_REASON;
}

static __attribute__((noinline)) int depth(int more) {
  volatile int count = 0;
  if (more > 0) count = depth(more - 1); else _Unwind_Backtrace(count_frame, (void*)&count);
  return count;
}

static int has_headers(struct dl_phdr_info* object, size_t size, void* unused) { return object->dlpi_phnum > 0; }

int main(void) {
  int a = OPAQUE(1), b = OPAQUE(2);
  CHECK(land(10) + a * 100 + b * 1000 == 2113);
  CHECK(depth(OPAQUE(3)) == depth(OPAQUE(0)) + 3);

  unsigned eax, ebx, ecx, edx;
  CHECK(__get_cpuid(1, &eax, &ebx, &ecx, &edx) && (edx & bit_SSE2));
  CHECK(__get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) && (edx & bit_LM));
  CHECK(!__get_cpuid(0x7fffffff, &eax, &ebx, &ecx, &edx));
  unsigned long long before = __builtin_ia32_rdtsc();
  __builtin_ia32_pause();
  CHECK(__builtin_ia32_rdtsc() != before);

  /* <link.h> declares vectors. The sizes are gcc's. */
  CHECK(sizeof(La_x86_64_xmm) == 16 && sizeof(La_x86_64_regs) == 768);
  CHECK(dl_iterate_phdr(has_headers, 0) == 1);
}
