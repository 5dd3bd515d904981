// Each handler gets the whole way to the dispatch, and the state stays in registers.
// RUN: %minicc %s -S -o - --verify-each | FileCheck %s
// RUN: %minicc %s -O2 -S -o - --verify-each | FileCheck %s
// RUN: %minicc %s -fno-tail-dup -S -o - | grep -c 'jmp.*\*' | grep -x 2
// RUN: %minicc %s -O1 -S -o - | sed '/^main:/,$d' | not grep rsp
// RUN: %minicc %s --verify-each --run

// CHECK-LABEL: switched:
// CHECK-COUNT-5: jmp{{.}}*
int switched(const unsigned char *next, int a) {
  for (;;) {
    switch (*next++) {
      case 0: return a;
      case 1: a += 3; break;
      case 2: a *= 7; break;
      case 3: a ^= *next++; break;
      case 4: a >>= 1; break;
      case 5: a = -a; break;
    }
  }
}

// CHECK-LABEL: threaded:
// CHECK-COUNT-3: jmp{{.}}*
int threaded(const unsigned char *next, int a) {
  static void *const handlers[] = {&&stop, &&add, &&multiply};
  goto *handlers[*next++];
add:
  a += 3;
  goto *handlers[*next++];
multiply:
  a *= 7;
  goto *handlers[*next++];
stop:
  return a;
}

static const unsigned char all[] = {1, 2, 9, 3, 6, 4, 5, 0}, some[] = {1, 2, 2, 1, 0};
int (*volatile run[])(const unsigned char *, int) = {switched, threaded};

int main(void) { return run[0](all, 1) != -13 || run[1](some, 1) != 199; }
