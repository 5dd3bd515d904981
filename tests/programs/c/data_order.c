// The data of a section lies in the order of its definitions, whichever is used first.
// NO-NASM: the linker finds the section by its name
#define STEP __attribute__((no_reorder, used, section("steps")))
extern const int one, two, three;
const int *const used_first[] = {&three, &one};
STEP const int one = 1;
STEP const int two = 2;
STEP const int three = 3;
extern const int __start_steps[];

int main(void) {
  for (int i = 0; i < 3; i++)
    if (__start_steps[i] != i + 1) return 1;
  return 0;
}
