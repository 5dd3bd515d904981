// PicoSAT decides random formulas of three literals a clause, at the ratio where they are hardest.
#include "picosat.h"

#include "common.h"

enum { VARIABLES = 170, CLAUSES = VARIABLES * 426 / 100 };

int main(void) {
  uint64_t state = 1;
  for (int round = 0; round < 6; round++) {
    PicoSAT *solver = picosat_init();
    for (int clause = 0; clause < CLAUSES; clause++) {
      for (int i = 0; i < 3; i++) {
        int variable = 1 + next_random(&state) % VARIABLES;
        picosat_add(solver, next_random(&state) % 2 ? variable : -variable);
      }
      picosat_add(solver, 0);
    }
    int result = picosat_sat(solver, -1);
    printf("result %d after %llu propagations\n", result, picosat_propagations(solver));
    picosat_reset(solver);
  }
  return 0;
}
