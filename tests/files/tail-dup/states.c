// RUN: %minicc -O2 --validate --stop-after=thread-states %s | FileCheck %s
// RUN: %minicc -O2 --remarks=thread-states -c %s 2>&1 | FileCheck %s --check-prefix=WHY

// CHECK-LABEL: function @words
// CHECK-NOT:     switch
// WHY: switch threaded: 3 states jump straight to their cases
int words(const char *p) {
  enum { SPACE, WORD, QUOTE } state = SPACE;
  int count = 0;
  for (; *p; p++) {
    switch (state) {
      case SPACE: state = *p == '"' ? QUOTE : WORD, count++; break;
      case WORD: if (*p == ' ') state = SPACE; break;
      case QUOTE: if (*p == '"') state = WORD; break;
    }
  }
  return count + state;
}

// The switch stays for the first state, which the caller chooses.
// CHECK-LABEL: function @resumed
// CHECK:         switch
// CHECK-NOT:     switch
// WHY: switch threaded: 3 states
int resumed(const char *p, unsigned char state) {
  for (int sum = 0;; p++) {
    switch (state) {
      case 0: sum += *p, state = 2; break;
      case 1: sum ^= *p, state = 0; break;
      case 2: if (*p > 9) state = 1; break;
      default: return sum;
    }
    if (!*p) return state;
  }
}

// CHECK-LABEL: function @from_memory
// WHY: switch not threaded: its next state is not known
int from_memory(const int *p, int state) {
  for (int sum = 0;;) {
    switch (state) {
      case 0: state = p[0], sum++; break;
      case 1: state = p[sum]; break;
      default: return sum;
    }
  }
}
