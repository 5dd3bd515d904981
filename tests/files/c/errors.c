// Invalid C is refused on its line. One fault hides no other, and causes no other message.
// RUN: not %minicc -fmax-errors=0 -w -c %s -o %t.o 2>&1 | FileCheck --implicit-check-not=error: %s
// RUN: test ! -e %t.o

struct date { int day; const int month; };
int twice(int);
int variable;

// CHECK: :[[@LINE+2]]:6: error: conflicting types for 'twice'
// CHECK: :[[@LINE-4]]:5: note: previously declared here
long twice(int);
// CHECK: :[[@LINE+1]]:12: error: static declaration of 'variable' follows a non-static one
static int variable;
// CHECK: :[[@LINE+1]]:12: error: initializer element is not constant
int copy = variable;
// CHECK: :[[@LINE+1]]:19: error: array index in initializer exceeds
int pair[2] = {1, [2] = 3};
// CHECK: :[[@LINE+1]]:28: error: extra brace group
struct date dates = {1, 2, {3}};
// CHECK: :[[@LINE+1]]:19: error: the width of the bit-field exceeds its type
struct wide { int bits : 33; };
// CHECK: :[[@LINE+1]]:20: error: the flexible array member 'items' is not at the end
struct early { int items[]; int count; };
// CHECK: :[[@LINE+1]]:27: error: overflow in enumeration values
enum { LAST = 0x7fffffff, BEYOND };
// CHECK: :[[@LINE+1]]:1: error: static assertion failed: "no room"
_Static_assert(sizeof(int) > 4, "no room");
// CHECK: :[[@LINE+1]]:1: error: unknown type name 'size_t'
size_t length;

// A name whose declaration is faulty is not reported again where it is used.
// CHECK: :[[@LINE+1]]:5: error: size of array is negative
int negative[-1];
int first(void) { return negative[0]; }

// CHECK: :[[@LINE+1]]:17: error: array has the incomplete element type
void matrix(int rows[][]) {
  // CHECK: :[[@LINE+1]]:3: error: 'break' is not within a loop or switch
  break;
}

void old_style(a)
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: expected ';'
  int a = 1;
{}

void gone(void) __attribute__((unavailable));
#define YEAR(date) (date).year

void expressions(struct date today, int *pointer, double real) {
  // CHECK: :[[@LINE+2]]:3: error: 'struct date' has no member named 'year'
  // CHECK: note: in expansion of macro 'YEAR'
  YEAR(today);
  // CHECK: :[[@LINE+1]]:15: error: assignment of the read-only member 'month'
  today.month = 1;
  // CHECK: :[[@LINE+1]]:11: error: invalid operands to binary + (have 'int *' and 'int *')
  pointer + pointer;
  // CHECK: :[[@LINE+1]]:11: error: incompatible types
  pointer = real;
  // CHECK: :[[@LINE+1]]:3: error: too many arguments to function 'twice'
  twice(1, 2);
  // CHECK: :[[@LINE+1]]:17: error: lvalue required
  (int)variable = 1;
  // CHECK: :[[@LINE+1]]:3: error: 'missing' is undeclared
  missing = missing + 1;
  // CHECK: :[[@LINE+1]]:3: error: 'gone' is unavailable
  gone();
  // CHECK: :[[@LINE+1]]:12: error: '_Generic' has no case for 'double'
  _Generic(real, int: 0);
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: initializer element is not constant
  static int *automatic = (int[]){1};
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: '_Alignas' cannot reduce
  (_Alignas(1) long){0};
  // CHECK: :[[@LINE+1]]:14: error: expected ';'
  variable = 1
}

void statements(int n) {
  switch (n) {
    case 1:
    // CHECK: :[[@LINE+1]]:5: error: duplicate case value
    case 0 ... 2:;
  }
  // CHECK-DAG: :[[@LINE+1]]:3: error: jump into the scope of an identifier with variably modified
  goto inside;
  int array[n];
inside:
  // CHECK-DAG: :[[@LINE+1]]:3: error: label 'nowhere' is used but not defined
  goto nowhere;
}
