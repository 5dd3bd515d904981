/* Accesses that may overlap although their types or members differ. */
#include <string.h>

#include "check.h"

#define NOINLINE __attribute__((noinline))
struct point { int x, y, history[2]; };
struct shape { double area; struct point corner; };
union number { float real; int bits; short halves[2]; };
typedef short __attribute__((may_alias)) any_short;

NOINLINE int by_pointer(struct point* p, int* q) { p->y = 1; *q = 2; return p->y; }
NOINLINE int by_element(struct point* p, int* q, int i) { p->history[i] = 1; *q = 2; return p->history[i]; }
NOINLINE int nested(struct shape* s, struct point* p) { s->corner.y = 1; p->y = 2; return s->corner.y; }
NOINLINE int whole(struct point* p, struct point* q) { p->y = 1; *q = (struct point){2, 2}; return p->y; }
NOINLINE int in_union(union number* a, union number* b) { a->bits = 1; b->halves[0] = 2; return a->bits; }
NOINLINE int by_attribute(int* p, any_short* q) { *p = 1; *q = 2; return *p; }
NOINLINE int by_bytes(struct point* p, char* q) { p->x = 1; *q = 2; return p->x; }
NOINLINE int by_copy(int* p, short* q) { *p = 1; memcpy(q, &(short){2}, 2); return *p; }

/* Allocated memory has the type of its latest store, so stores keep their order. */
NOINLINE void reuse(int* p, float* q, int n) { for (int i = 0; i < n; i++) *p = 1, q[i] = 42; }
NOINLINE void reuse_each(int* p, float* q, int n) { for (int i = 0; i < n; i++) p[i] = n / (i + 1), q[i] = 42; }
NOINLINE void convert(int* p, float* q, int n) { for (int i = 0; i < n; i++) q[i] = p[i]; }

NOINLINE int reuse_behind(int* p, float* q, int n) { int s = 0; for (int i = 0; i < n; i++) q[i] = 1, s += p[i + 1]; return s; }

NOINLINE int by_parameter(int* p, short __attribute__((may_alias))* q) { *p = 1; *q = 2; return *p; }
NOINLINE int by_cast(int* p, void* q) { *p = 1; *(short __attribute__((may_alias))*)q = 2; return *p; }

/* The value of an assignment is what was stored, whatever happens to the source afterwards. */
struct shape current, previous;
NOINLINE int advance(void) { return ++current.corner.x; }
NOINLINE int x_of(struct shape s, int unused) { return s.corner.x; }

struct message { int length, payload[]; };
struct pair { int first, second; };
NOINLINE int over_payload(struct message* m, struct pair* p) {
  p->first = 1;
  m->payload[0] = 2;
  return p->first;
}

NOINLINE void set_at(unsigned long address) { *(int*)address = 7; }
NOINLINE int by_distance_from_null(int is_relative) {
  int x = 1;
  int* base = is_relative ? &x : 0;
  unsigned long offset = (unsigned long)&x - (unsigned long)base;
  if (!is_relative) set_at(offset);
  return x;
}

NOINLINE __attribute__((optimize(0))) int by_level(int* p, short* q) { *p = 1; *q = 2; return *p; }

#pragma GCC optimize("no-strict-aliasing")
NOINLINE int by_pragma(int* p, short* q) { *p = 1; *q = 2; return *p; }

int main(void) {
  float* block = malloc(20 * sizeof(float));
  reuse(OPAQUE((void*)block), block, OPAQUE(1));
  CHECK(block[0] == 42);
  reuse_each(OPAQUE((void*)block), block, OPAQUE(20));
  for (int i = 0; i < 20; i++) CHECK(block[i] == 42);
  for (int i = 0; i < 20; i++) ((int*)OPAQUE((void*)block))[i] = i;
  convert(OPAQUE((void*)block), block, OPAQUE(20));
  for (int i = 0; i < 20; i++) CHECK(block[i] == i);
  for (int i = 0; i < 20; i++) ((int*)OPAQUE((void*)block))[i] = i;
  CHECK(reuse_behind(OPAQUE((void*)block), block, OPAQUE(19)) == 190);
  int x = x_of(previous = current, advance());
  CHECK(x == previous.corner.x);
  CHECK(by_parameter(&x, OPAQUE((void*)&x)) == 2 && by_cast(&x, OPAQUE(&x)) == 2);
  CHECK(by_pragma(&x, OPAQUE((void*)&x)) == 2 && by_level(&x, OPAQUE((void*)&x)) == 2);
  CHECK(by_distance_from_null(OPAQUE(0)) == 7);
  struct message* message = malloc(sizeof(struct message) + sizeof(struct pair));
  CHECK(over_payload(OPAQUE(message), OPAQUE((void*)message->payload)) == 2);
  struct shape shape;
  struct point* p = OPAQUE(&shape.corner);
  union number number, *n = OPAQUE(&number);
  CHECK(by_pointer(p, OPAQUE(&p->y)) == 2 && by_element(p, OPAQUE(&p->history[1]), 1) == 2);
  CHECK(nested(&shape, p) == 2 && whole(p, OPAQUE(p)) == 2 && in_union(n, OPAQUE(n)) == 2);
  CHECK(by_attribute(&p->x, OPAQUE((void*)p)) == 2 && by_bytes(p, OPAQUE((char*)p)) == 2);
  CHECK(by_copy(&p->x, OPAQUE((void*)p)) == 2);
}
