long run(const unsigned char *pc, long x) {
  static void *const handlers[] = {&&add, &&twice, &&stop};
  goto *handlers[*pc++];
add:
  x += *pc++;
  goto *handlers[*pc++];
twice:
  x *= 2;
  goto *handlers[*pc++];
stop:
  return x;
}
