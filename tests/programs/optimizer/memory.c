// Accesses that look independent and are not, and code that must not run early.
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NOINLINE __attribute__((noinline))
#define CHECK(condition) ((condition) ? (void)0 : exit(__LINE__))

static int table[4], counter;
int original = 1;
extern int synonym __attribute__((alias("original")));
static jmp_buf escape;

static NOINLINE int through_an_alias(void) {
  original = 2;
  synonym = 3;
  return original;
}

static NOINLINE int through_an_integer(uintptr_t zero) {
  int local[2] = {1, 2};
  *(int *)((uintptr_t)local ^ zero) = 5;
  return local[0];
}

static NOINLINE int through_a_union(int i) {
  union { float real[2]; int bits[2]; } both = {.bits = {1, 1}};
  both.real[i] = 2;
  return both.bits[0];
}

static NOINLINE int through_a_returned_pointer(size_t size) {
  char buffer[8];
  char *same = memset(buffer, 1, size);
  buffer[0] = 2;
  same[0] = 3;
  return buffer[0];
}

static NOINLINE void bump(void) { counter++; }
static NOINLINE int across_a_call(int n) {
  for (int i = 0; i < n; i++) counter += 10, bump();
  return counter;
}

static NOINLINE void accumulate(int *sum, const int *a, int n) {
  for (int i = 0; i < n; i++) *sum += a[i];
}

static NOINLINE int previous_iteration(int n) {
  table[0] = 1;
  for (int i = 1; i < n; i++) table[i] = table[0] + table[i - 1], table[i & 2] += 1;
  return table[n - 1];
}

static NOINLINE int guarded(const int *p, int divisor, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) {
    if (p) sum += *p;
    if (divisor) sum += n / divisor;
  }
  return sum;
}

static NOINLINE void leave_at(int i) { if (i == 3) longjmp(escape, 1); }
static NOINLINE void count_until_left(int *restrict count) {
  for (int i = 0; i < 100; i++) *count += 1, leave_at(i);
}
static NOINLINE void fault_unless_left(const int *p) {
  for (int i = 3; i < 100; i++) leave_at(i), counter += *p;
}

typedef struct { long words[5]; } Large;
static inline long consume(Large copy) { return copy.words[0] += 1; }

static NOINLINE long copy_then_change(Large *source) {
  Large copy = *source;
  source->words[1] = 9;
  return copy.words[1] + consume(*source) + source->words[0];
}

int main(void) {
  CHECK(through_an_alias() == 3);
  CHECK(through_an_integer(0) == 5);
  CHECK(through_a_union(0) == 0x40000000);
  CHECK(through_a_returned_pointer(8) == 3);
  CHECK(across_a_call(3) == 33);
  int numbers[] = {1, 2, 3};
  accumulate(numbers + 1, numbers, 3);
  CHECK(numbers[1] == 9);
  CHECK(previous_iteration(4) == 7);
  CHECK(guarded(NULL, 0, 5) == 0);
  static int count;
  if (!setjmp(escape)) count_until_left(&count);
  CHECK(count == 4);
  if (!setjmp(escape)) fault_unless_left(NULL);
  CHECK(copy_then_change(&(Large){{10, 2}}) == 23);
  return 0;
}
