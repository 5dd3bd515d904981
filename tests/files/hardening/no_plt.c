// With -fno-plt, or the attribute noplt, a call leaves no slot for lazy binding.

// RUN: for flags in -O0 -O2 "-O2 -fPIC" "-O2 -fstack-protector-all"; do for linker in bfd lld; do \
// RUN:   %minicc $flags -fno-plt -fuse-ld=$linker %s -o t && ./t && readelf -rW t | not grep -E 'JUMP_SLOT.*(atoi|memcpy|chk|tls)' \
// RUN:   || exit 1; done; done
// RUN: %minicc -O2 -fPIC -fno-plt -S %s -o t.s && gcc -shared t.s -o t.so && readelf -rW t.so | not grep JUMP_SLOT
// RUN: %minicc -O2 -fPIC -fno-plt -shared %s -o t.so && readelf -rW t.so | not grep JUMP_SLOT && gcc ./t.so -o t && ./t
// RUN: %minicc -O2 -S %s -o - | FileCheck %s

int atoi(const char*);
long atol(const char*) __attribute__((noplt));

struct large { char text[1000]; } from = {"12"}, to;
_Thread_local int count;

// CHECK-DAG: jmp atoi@PLT
__attribute__((noinline)) int number(void) { return atoi(to.text); }

// CHECK-DAG: call *atol@GOTPCREL(%rip)
int main(void) {
  to = from;
  count = number();
  return count != atol("12");
}
