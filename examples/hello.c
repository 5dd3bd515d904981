#include <stdio.h>

int main(void) {
  printf("Hello from minicc\n");
  return 0;
}
