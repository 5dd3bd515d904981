// Objects that no instruction can move at once go through libatomic, which is linked unasked.
// RUN: %minicc --run %s && %minicc -static --run %s
// RUN: echo 'int main(void) {}' | %minicc - -o plain && readelf -d plain | not grep atomic

struct triple { long a, b, c; };
_Atomic struct triple shared;
_Atomic long double total = 1;

int main(void) {
  shared = (struct triple){1, 2, 3};
  struct triple copy = shared;
  total += 2;
  return copy.c != 3 || total != 3;
}
