int printf(const char *, ...);
int answer(void);

int main(int argc, char **argv) {
  printf("%d", answer());
  for (int i = 1; i < argc; ++i) printf(" [%s]", argv[i]);
  printf("\n");
  return argc - 1;
}
