// RUN: %minicc %s -o %t && not %t
// RUN: %minicc -ffast-math %s -o %t && %t
// RUN: %minicc -Ofast %s -o %t && %t
volatile float tiny = 1e-38f, result;
int main(void) {
  result = tiny / 1024;
  return result != 0;
}
