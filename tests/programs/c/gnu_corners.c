// Attributes and assembly in unusual places, each with the meaning that gcc gives it.
// NO-NASM: it has inline assembly
#include "check.h"

struct aligned_pointee { char c; int(__attribute__((aligned(16))) *p); };
struct packed_pointer { char c; int *__attribute__((packed)) p; };
struct aligned_type { char c; int(__attribute__((aligned(2))) i); };
_Static_assert(sizeof(struct aligned_pointee) == 16 && sizeof(struct packed_pointer) == 16 &&
                   sizeof(struct aligned_type) == 6, "");

// Both attributes belong to the function that is returned.
#define MS __attribute__((ms_abi))
int (MS *MS choose(int))(int, int);
typedef int MS Callback(int, int);
_Static_assert(HAS_TYPE(&choose, Callback *(*)(int)), "");

static long first __attribute__((section("table"), used, aligned(4))) = 1;
static int second __attribute__((section("table"), used)) = 2;
static long third __attribute__((section("table"), used, aligned(4))) = 3;
extern char __start_table[], __stop_table[], __start_clones[], __stop_clones[];

__attribute__((target_clones("avx2", "default"), section("clones"))) char *cloned(void) {
  char *here;
  __asm__("lea 0(%%rip), %0" : "=r"(here));
  return here;
}
char *synonym(void) __attribute__((alias("cloned")));

__asm__(".weak stays_weak");
int stays_weak(void) { return 4; }

__asm__(".intel_syntax noprefix");
__asm__(".text\n.eqv FIVE, 5\nin_intel_syntax: mov eax, FIVE\nret\n.hword 0");
__asm__(".att_syntax");
int in_intel_syntax(void);

static const char *const file = __builtin_strrchr("a/b/c", '/'), *const none = __builtin_strchr("a", 'b');
static const int order = __builtin_strncmp("ab", "ac", 1) * 2 + (__builtin_memcmp("ab", "ac", 2) < 0);

static void operands(void) {
  unsigned long number = 1;
  __asm__("add $1, %0" : "=r"((long)number) : "0"(number));
  register char *pointer __asm__("r9") = "x";
  long seen;
  __asm__("mov %%r9, %0" : "=r"(seen) : "r"((long)pointer));
  CHECK(number == 2 && *(char *)seen == 'x');
  void (*self)(void);
  __asm__("lea %P1(%%rip), %0" : "=r"(self) : "X"(operands));
  _Float128 wide = 3;
  __asm__("" : "+x"(wide));
  CHECK(self == operands && wide == 3);
}

int main(void) {
  operands();
  CHECK(__stop_table - __start_table == 20);
  CHECK(synonym() == cloned() && cloned() >= __start_clones && cloned() < __stop_clones);
  CHECK(stays_weak() == 4 && in_intel_syntax() == 5);
  CHECK(file[1] == 'c' && !none && order == 1);
  CHECK(__atomic_always_lock_free(4, (void *)4) && !__atomic_always_lock_free(4, (void *)2));
  return 0;
}
