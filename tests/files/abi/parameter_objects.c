// RUN: for level in -O0 -O2; do %minicc $level --verify-each %s -o t && ./t || exit 1; done

// A parameter has the alignment of its typedef, although the caller's copy has not.
struct words { long at[4]; };
typedef struct words Line __attribute__((aligned(64)));
void* volatile address;

__attribute__((noinline)) int is_aligned(struct words before, Line line) {
  address = &line;
  return (long)address % 64 == 0 && line.at[3] == 7;
}

// A transparent union is extended as its first member is. clang's code relies on that.
typedef union { signed char number; unsigned char bits; } Small __attribute__((transparent_union));
int whole_register(Small);
__asm__(".text\nwhole_register: movl %edi, %eax; ret");

int main(void) {
  for (int depth = 16; depth <= 64; depth += 16) {
    address = __builtin_alloca(16);
    if (!is_aligned((struct words){0}, (Line){{[3] = 7}})) return 1;
  }
  volatile signed char number = -2;
  return whole_register(number) != -2;
}
