// At -O0 gdb breaks, steps, backtraces and prints, whoever assembled the code.

// RUN: sed -n 's|^// GDB: ||p' %s > commands
// RUN: %minicc -g -O0 %s -o t && llvm-dwarfdump --verify t
// RUN: gdb -nx -batch -x commands t 2>&1 | FileCheck %s
// RUN: %minicc -g -O0 -S %s -o t.s && gcc t.s -o t && llvm-dwarfdump --verify t
// RUN: gdb -nx -batch -x commands t 2>&1 | FileCheck %s

typedef struct node {
  const char* name;
  struct node* next;
  unsigned small : 3;
  int tiny : 2;
  union {
    float real;
    unsigned char bytes[4];
  };
} Node;
enum colour { kRed = -1, kGreen = 7 };

short grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
int (*callback)(Node, int, ...);

int inspect(Node node, int count, ...) {
  static long calls = 40;
  int squares[count];
  for (int i = 0; i < count; ++i) squares[i] = i * i;
  enum colour colour = kRed;
  {
    _Alignas(64) double colour = 2.5;
    __asm__("nop");
    calls += (long)colour;  // inner
  }
  return node.small + squares[1] + colour;
}

int main(void) {
  Node last = {"last"};
  Node first = {"first", &last, 5, -1, {1.0f}};
  long double wide = 1.25L;
  _Complex double complex = 3;
  _Bool truth = 1;
  callback = inspect;
  int result = callback(first, 4);
  return result - 5;
}

// GDB: break inspect
// GDB: run
// CHECK: Breakpoint 1, inspect (node=..., count=4) at {{.*}}plain.c:26
// GDB: backtrace
// CHECK: #1 {{.*}} in main () at {{.*}}plain.c:44
// GDB: print node
// CHECK: {name = {{.*}} "first", next = {{.*}}, small = 5, tiny = -1, {real = 1, bytes = "\000\000\200?"}}
// GDB: print node.next->name
// CHECK: "last"
// GDB: next
// CHECK: 27 for (int i
// GDB: next
// CHECK: 28 enum colour colour
// GDB: print squares
// CHECK: {0, 1, 4, 9}
// GDB: advance 32
// GDB: print colour
// CHECK: = 2.5
// GDB: next
// CHECK: 34 return
// GDB: print colour
// CHECK: = kRed
// GDB: print calls
// CHECK: = 42
// GDB: print grid
// CHECK: = {{[{][{]}}1, 2, 3}, {4, 5, 6}}
// GDB: whatis callback
// CHECK: type = int (*)(Node, int, ...)
// GDB: finish
// CHECK: Value returned is ${{[0-9]+}} = 5
// GDB: info locals
// CHECK: wide = 1.25
// CHECK: complex = 3 + 0i
// CHECK: truth = true
