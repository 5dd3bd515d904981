// Pairs of a number and a reference. Each allocation moves them all, and spoils the old copies.
#include <minicc/roots.h>
#include <stdlib.h>

struct pair {
  long head;
  struct pair *tail, *moved;
};
enum { kPairs = 200 };
static struct pair spaces[3][kPairs], *next = spaces[0];
static int turn;

static struct pair *move(struct pair *old) {
  if (!old || old->moved) return old ? old->moved : 0;
  struct pair *copy = old->moved = next++;
  *copy = (struct pair){old->head, move(old->tail), 0};
  return copy;
}

static void visit(uintptr_t *root, void *data) { *root = (uintptr_t)move((struct pair *)*root); }

long live;

struct pair *allocate(void) {
  struct pair *old = spaces[turn];
  next = spaces[turn = (turn + 1) % 3];
  minicc_visit_roots(visit, 0);
  live = next - spaces[turn];
  memset(old, 0x55, sizeof spaces[0]);
  *next = (struct pair){0};
  return next++;
}

// A frame of C lies between two that hold references.
struct pair *apply(struct pair *function(long), long n) {
  struct pair *volatile result = function(n);
  return result;
}
