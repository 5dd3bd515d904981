// Bodies under gravity: small structs passed by value, square roots and divisions.
#include <math.h>

#include "common.h"

enum { BODIES = 24, STEPS = 120000 };

typedef struct {
  double x, y, z;
} Vector;

typedef struct {
  Vector position, velocity;
  double mass;
} Body;

static Vector add_scaled(Vector a, Vector b, double scale) {
  return (Vector){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

void advance(Body *bodies, int count, double time) {
  for (Body *a = bodies; a < bodies + count; a++)
    for (Body *b = a + 1; b < bodies + count; b++) {
      Vector apart = add_scaled(a->position, b->position, -1);
      double square = dot(apart, apart) + 0.01;
      double pull = time / (square * sqrt(square));
      a->velocity = add_scaled(a->velocity, apart, -b->mass * pull);
      b->velocity = add_scaled(b->velocity, apart, a->mass * pull);
    }
  for (int i = 0; i < count; i++)
    bodies[i].position = add_scaled(bodies[i].position, bodies[i].velocity, time);
}

int main(void) {
  static Body bodies[BODIES];
  for (int i = 0; i < BODIES; i++)
    bodies[i] = (Body){{i % 3, i / 3 % 3, i / 9}, {i % 2 - 0.5, 0.1, 0}, 1 + i / 16.0};
  for (int step = 0; step < STEPS; step++) advance(bodies, BODIES, 1e-4);
  printf("%.12f\n", bodies[0].position.x);
  report("bodies", checksum(0, bodies, sizeof bodies));
  return 0;
}
