// Dynamic programming: edit distance, local sequence alignment and the knapsack problem.
#include "common.h"

enum { LENGTH = 2500, CAPACITY = 20000, ROUNDS = 6 };

static int min(int a, int b) { return a < b ? a : b; }
static int max(int a, int b) { return a > b ? a : b; }

int edit_distance(const char *a, const char *b, int length, int *row) {
  for (int j = 0; j <= length; j++) row[j] = j;
  for (int i = 1; i <= length; i++) {
    int diagonal = row[0]++;
    for (int j = 1; j <= length; j++) {
      int best = min(diagonal + (a[i - 1] != b[j - 1]), min(row[j], row[j - 1]) + 1);
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row[length];
}

// Smith and Waterman's score, where opening a gap costs more than extending it.
int local_score(const char *a, const char *b, int length, int *row, int *gaps) {
  int best = 0;
  for (int j = 0; j <= length; j++) row[j] = gaps[j] = 0;
  for (int i = 1; i <= length; i++) {
    int diagonal = 0, gap = 0;
    for (int j = 1; j <= length; j++) {
      gaps[j] = max(gaps[j] - 1, row[j] - 4);
      gap = max(gap - 1, row[j - 1] - 4);
      int score = max(max(0, diagonal + (a[i - 1] == b[j - 1] ? 3 : -2)), max(gap, gaps[j]));
      diagonal = row[j];
      row[j] = score;
      best = max(best, score);
    }
  }
  return best;
}

int knapsack(int items, int capacity, int *value, uint64_t *state) {
  memset(value, 0, (capacity + 1) * sizeof *value);
  while (items--) {
    int weight = 1 + next_random(state) % 300, worth = next_random(state) % 1000;
    for (int room = capacity; room >= weight; room--)
      value[room] = max(value[room], value[room - weight] + worth);
  }
  return value[capacity];
}

int main(void) {
  static char a[LENGTH], b[LENGTH];
  static int row[CAPACITY + 1], gaps[LENGTH + 1];
  uint64_t state = 1;
  for (int round = 0; round < ROUNDS; round++) {
    for (int i = 0; i < LENGTH; i++) {
      a[i] = "ACGT"[next_random(&state) % 4];
      b[i] = "ACGT"[next_random(&state) % 4];
    }
    printf("%d ", edit_distance(a, b, LENGTH - round, row));
    printf("%d ", local_score(a, b, LENGTH - round, row, gaps));
    printf("%d\n", knapsack(600, CAPACITY - round, row, &state));
  }
  return 0;
}
