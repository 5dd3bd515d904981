// What implements memset must be able to keep its loop from becoming a call of memset.

// RUN: %minicc -O2 -S %s -o - | grep memset
// RUN: %minicc -O2 -fno-tree-loop-distribute-patterns -S %s -o t.s && not grep memset t.s

void fill(char* to, char byte, unsigned long count) {
  for (unsigned long i = 0; i < count; i++) to[i] = byte;
}
