// A simulated program reads and prints what it does natively, and ends with the same status.
// RUN: %minicc -O2 %s -lm -o native && { echo x | ./native 7 > wanted || test $? = 3; }
// RUN: echo x | %minicc -O2 %s --simulate -mtune=textbook --report=r.json -- 7 > got || test $? = 3
// RUN: diff wanted got && grep '"status": 3' r.json

// The report has each value that is in a slot, and totals its functions' counts.
// RUN: %minicc -O2 %s %root/docs/labs/4-allocation/total.c --registers=4 -c --report=- \
// RUN:   | python3 -c 'import json, sys; r = json.load(sys.stdin); f = r["functions"]; \
// RUN:       assert "%%scale" in [each["value"] for each in f[-1]["spills"]] and "cycles" not in r; \
// RUN:       assert r["counts"]["regalloc"]["spills"] == sum(each["counts"]["regalloc"]["spills"] for each in f if each["spills"])'
// RUN: not %minicc %s -Dmain=1 -c --report=none.json 2>/dev/null && test ! -e none.json
// RUN: not %minicc %s -E --report=none.json 2>&1 | grep 'run none'
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  srand(atoi(argv[1]));
  double x = rand() % 1000 / 7.0;
  printf("%c %a %a %a %a\n", getchar(), tan(x), atan(x), atan2(x, argc), round(x));
  printf("%a %a\n", fmin(x, argc), fmax(x, argc));
  printf("%g %d %d\n", atof(argv[1]), !isdigit(*argv[1]), !isalpha(*argv[1]));
  printf("%c %c\n", toupper('a' + argc), tolower('A' + argc));
  exit(3);
}
