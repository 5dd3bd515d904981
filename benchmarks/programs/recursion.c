// Calls: backtracking, Takeuchi's function, and walks of a search tree.
#include "common.h"

static int queens(unsigned all, unsigned columns, unsigned left, unsigned right) {
  if (columns == all) return 1;
  int solutions = 0;
  for (unsigned open = all & ~(columns | left | right); open; open &= open - 1) {
    unsigned bit = open & -open;
    solutions += queens(all, columns | bit, (left | bit) << 1, (right | bit) >> 1);
  }
  return solutions;
}

static int takeuchi(int x, int y, int z) {
  if (y >= x) return z;
  return takeuchi(takeuchi(x - 1, y, z), takeuchi(y - 1, z, x), takeuchi(z - 1, x, y));
}

typedef struct Node {
  struct Node *left, *right;
  uint32_t key;
} Node;

static Node *insert(Node *tree, Node *node) {
  if (!tree) return node;
  if (node->key < tree->key)
    tree->left = insert(tree->left, node);
  else
    tree->right = insert(tree->right, node);
  return tree;
}

static uint64_t weigh(const Node *tree, int depth) {
  if (!tree) return 0;
  return weigh(tree->left, depth + 1) + (uint64_t)tree->key * depth + weigh(tree->right, depth + 1);
}

int main(void) {
  for (int size = 8; size <= 13; size++)
    printf("%d queens: %d\n", size, queens((1u << size) - 1, 0, 0, 0));
  for (int x = 24; x <= 30; x += 2) printf("takeuchi: %d\n", takeuchi(x, 20, 10));

  static Node nodes[20000];
  Node *tree = NULL;
  uint64_t state = 1, weight = 0;
  for (int i = 0; i < 20000; i++) {
    nodes[i].key = next_random(&state);
    tree = insert(tree, &nodes[i]);
    if (i % 20 == 0) weight += weigh(tree, 0);
  }
  report("tree", weight);
  return 0;
}
