// Jumps that share the calls of cleanup functions still run the right ones and keep their results.
#include <string.h>

static char trail[64];
static void note(char* letter) { strncat(trail, letter, 1); }
#define GUARD(name) __attribute__((cleanup(note))) char name = #name[0]

struct big {
  long part[8];
};
static void spoil(struct big* big) { memset(big, 0, sizeof *big); }

static int jumps(int way) {
  GUARD(a);
  for (int i = 0; i < 2; i++) {
    GUARD(b);
    if (way == 0) return 10;
    if (way == 1) goto out;
    GUARD(c);
    if (way == 2) return 12;
    if (way == 3) continue;
    if (way == 4) break;
    char array[way];
    GUARD(d);
    array[0] = way;
    if (way == 5) goto out;
    if (way == 6) return array[0];
  }
  note("-");
out:
  return 20;
}

static struct big result(int way) {
  {
    __attribute__((cleanup(spoil))) struct big first = {{1, [7] = 2}};
    if (way) return first;
  }
  __attribute__((cleanup(spoil))) struct big second = {{3, [7] = 4}};
  return second;
}

static int runs(int way, int expected, const char* letters) {
  trail[0] = 0;
  return jumps(way) == expected && strcmp(trail, letters) == 0;
}

int main(void) {
  return !(runs(0, 10, "ba") && runs(1, 20, "ba") && runs(2, 12, "cba") && runs(3, 20, "cbcb-a") &&
           runs(4, 20, "cb-a") && runs(5, 20, "dcba") && runs(6, 6, "dcba") &&
           runs(7, 20, "dcbdcb-a") && result(1).part[7] == 2 && result(0).part[7] == 4);
}
