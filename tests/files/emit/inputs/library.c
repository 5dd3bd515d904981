int counter = 10;
_Thread_local int per_thread = 20;
static _Thread_local int calls;
const char* greeting = "hello";

int replaceable(void) { return 1; }
__attribute__((weak)) int weakly(void) { return 1; }

int (*address_of_replaceable(void))(void) { return replaceable; }

int library_sum(int choice) {
  switch (choice) {
    case 0: return ++calls;
    case 1: return counter;
    case 2: return per_thread;
    case 3: return replaceable();
    case 4: return weakly();
    case 5: return greeting[1];
    default: return -1;
  }
}
