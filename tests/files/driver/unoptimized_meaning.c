// With no -O flag, programs that work only unoptimized still work.
// RUN: %minicc --verify-each %s -lm -o %t && timeout 20 %t
#include <fenv.h>
#include <signal.h>
#include <unistd.h>

int done;
struct { int ready; } state;
volatile double one = 1, three = 3;
int missing(void);

static void on_alarm(int number) { done = state.ready = number; }
static void set_alarm(void) { done = state.ready = 0, ualarm(1000, 0); }
static double quotient(double a, double b) { return a / b; }

int main(void) {
  signal(SIGALRM, on_alarm);
  set_alarm();
  while (!done) {}
  set_alarm();
  for (;;)
    if (done) break;
  set_alarm();
  for (int *ready = &state.ready; !*ready;) {}

  double a = one, b = three;
  fesetround(FE_UPWARD);
  double up = quotient(a, b);
  fesetround(FE_DOWNWARD);
  if (up <= quotient(a, b)) return 1;

  int zero = 0;
  return __builtin_constant_p(zero) ? missing() : zero;
}
