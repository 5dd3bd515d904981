// The copies that the compiler arranges go to the library, even if a static has the same name.

// RUN: for level in -O0 -O2; do %minicc -w $level %s -o t && ./t && \
// RUN:   %minicc -w $level -S %s -o t.s && gcc t.s -o t && ./t || exit 1; done

struct large { int words[100]; } a = {{[99] = 1}}, b;

__attribute__((noinline)) void move(void) {
  b = a;
  a = (struct large){0};
}

static int memset = 5;
static void* memcpy(void* to, const void* from, unsigned long size) {
  memset++;
  return to;
}
void* (*volatile mine)(void*, const void*, unsigned long) = memcpy;

int main(void) {
  move();
  mine(&a, &b, sizeof a);
  return memset != 6 || a.words[99] != 0 || b.words[99] != 1;
}
