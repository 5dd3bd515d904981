// Freestanding headers give the library's names to inline wrappers of the builtins.
static inline void* memset(void* to, int byte, unsigned long size) {
  return __builtin_memset(to, byte, size);
}
static inline double cos(double);
double early(double x) { return cos(x); }
static inline double cos(double x) { return __builtin_cos(x); }

int main(void) {
  volatile int count = 5;
  volatile double zero = 0;
  char bytes[9] = {0};
  memset(bytes, 1, count);
  return bytes[4] != 1 || bytes[5] != 0 || cos(zero) != 1 || early(zero) != 1;
}
