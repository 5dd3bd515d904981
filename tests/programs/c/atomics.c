/* _Atomic objects and the __atomic and __sync builtins, alone and against other threads. */
// FLAGS: -pthread
#include <pthread.h>
#include <stdatomic.h>

#include "check.h"

enum { kThreads = 3, kRounds = 20000 };
struct pair { short a, b; };

static atomic_long counter;
static _Atomic double total;
static _Atomic unsigned toggled;
static atomic_flag lock = ATOMIC_FLAG_INIT;
static int guarded;

static void* work(void* unused) {
  for (int i = 0; i < kRounds; ++i) {
    counter += 3, --counter, total += 0.5, toggled ^= 1u << i % 32;
    if (i % 100 != 0) continue;
    while (atomic_flag_test_and_set(&lock)) sched_yield();
    ++guarded;
    atomic_flag_clear(&lock);
  }
  return unused;
}

int main(void) {
  pthread_t threads[kThreads];
  for (int i = 0; i < kThreads; ++i) pthread_create(&threads[i], NULL, work, NULL);
  for (int i = 0; i < kThreads; ++i) pthread_join(threads[i], NULL);
  CHECK(counter == 2 * kThreads * kRounds && total == 0.5 * kThreads * kRounds && toggled == ~0u);
  CHECK(guarded == kThreads * kRounds / 100);

  _Atomic signed char small = 127;
  CHECK(small++ == 127 && small == -128 && (small /= -4) == 32 && (small += 0.9) == 32);
  _Atomic _Bool flag = 0;
  CHECK((flag += 2) == 1 && flag-- == 1 && !flag);
  int numbers[4], *_Atomic pointer = numbers, *plain = numbers;
  CHECK(++pointer == numbers + 1 && (pointer += 2) == numbers + 3);
  CHECK(__atomic_add_fetch(&plain, sizeof(int), __ATOMIC_RELAXED) == numbers + 1);

  _Atomic struct pair pair = (struct pair){1, 2};
  struct pair expected = {1, 3}, desired = {5, 6};
  CHECK(!atomic_compare_exchange_strong(&pair, &expected, desired) && expected.b == 2);
  CHECK(atomic_compare_exchange_strong(&pair, &expected, desired) && atomic_load(&pair).a == 5);

  unsigned short word = 0xf0;
  CHECK(__sync_fetch_and_nand(&word, 0x3c) == 0xf0 && word == 0xffcf);
  CHECK(__sync_sub_and_fetch(&word, 0xffce) == 1 && __atomic_or_fetch(&word, 6, __ATOMIC_ACQ_REL) == 7);
  CHECK(__sync_val_compare_and_swap(&word, 1, 2) == 7 && __sync_bool_compare_and_swap(&word, 7, 2));
  CHECK(__sync_lock_test_and_set(&word, 1) == 2 && __atomic_exchange_n(&word, 9, __ATOMIC_ACQUIRE) == 1);
  __sync_lock_release(&word);
  __sync_synchronize();
  CHECK(__atomic_load_n(&word, __ATOMIC_CONSUME) == 0 && atomic_is_lock_free(&counter));
}
