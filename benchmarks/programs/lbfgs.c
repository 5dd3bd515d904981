// libLBFGS minimizes a chain of Rosenbrock's valleys, without and with an L1 penalty.
#include "lbfgs.h"

#include "common.h"

enum { N = 1000 };

static double evaluate(void *unused, const double *x, double *gradient, int n, double step) {
  double sum = gradient[0] = 0;
  for (int i = 0; i + 1 < n; i++) {
    double off = 1 - x[i], across = x[i + 1] - x[i] * x[i];
    gradient[i] -= 2 * off + 400 * across * x[i];
    gradient[i + 1] = 200 * across;
    sum += off * off + 100 * across * across;
  }
  return sum;
}

int main(void) {
  for (int penalized = 0; penalized < 2; penalized++) {
    static double x[N];
    for (int i = 0; i < N; i++) x[i] = i % 2 ? 1 : -1.2;
    lbfgs_parameter_t parameters;
    lbfgs_parameter_init(&parameters);
    parameters.max_iterations = 4000;
    if (penalized) {
      parameters.orthantwise_c = 0.01;
      parameters.linesearch = LBFGS_LINESEARCH_BACKTRACKING;
    }
    double least;
    int status = lbfgs(N, x, &least, evaluate, NULL, NULL, &parameters);
    printf("status %d, least %.9g\n", status, least);
    report("point", checksum(0, x, sizeof x));
  }
  return 0;
}
