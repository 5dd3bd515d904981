// One right answer for each of the built-ins that few programs use.
#include <limits.h>
#include <stdarg.h>
#include <string.h>

#define CHECK(condition) \
  if (!(condition)) return __LINE__

static int twice(int count, ...) {
  va_list first, second;
  va_start(first, count);
  __builtin_va_copy(second, first);
  return va_arg(first, int) + va_arg(second, int);
}

static int integers(int largest, unsigned long wide) {
  int small;
  unsigned natural;
  CHECK(__builtin_clzimax(wide) == 22 && __builtin_ctzimax(wide) == 40);
  CHECK(__builtin_popcountimax(wide) == 2);
  CHECK(__builtin_sub_overflow_p(-2, largest, 0) && !__builtin_sub_overflow_p(-2, largest, 0L));
  CHECK(__builtin_ssub_overflow(-2, largest, &small) && small == INT_MAX);
  CHECK(__builtin_smul_overflow(2, largest, &small) && small == -2);
  CHECK(__builtin_uadd_overflow(UINT_MAX, largest, &natural) && natural == INT_MAX - 1);
  CHECK(__builtin_usub_overflow(0, largest, &natural) && natural == 0x80000001);
  CHECK(!__builtin_umul_overflow(2, largest, &natural) && natural == UINT_MAX - 1);
  CHECK(__builtin_expect_with_probability(largest, 1, 0.5) == INT_MAX);
  return 0;
}

static int floats(double one) {
  double infinite = __builtin_huge_val(), nan = __builtin_nan(""), signaling = __builtin_nans("");
  unsigned long bits;
  memcpy(&bits, &signaling, sizeof bits);
  CHECK(bits >> 51 == 0xffe && bits << 13 != 0);
  CHECK(__builtin_signbitf(-one) && !__builtin_signbitl(one));
  CHECK(__builtin_isnanf(nan) && !__builtin_isnanl(infinite));
  CHECK(__builtin_isinff(infinite) && !__builtin_isinfl(nan));
  CHECK(__builtin_finite(one) && !__builtin_finitef(nan) && !__builtin_finitel(infinite));
  CHECK(__builtin_isgreater(2, one) && !__builtin_isgreater(1, one) && !__builtin_isgreater(nan, one));
  CHECK(__builtin_isless(0, one) && !__builtin_isless(1, one) && !__builtin_isless(nan, one));
  CHECK(__builtin_isgreaterequal(1, one) && !__builtin_isgreaterequal(nan, one));
  CHECK(__builtin_islessequal(1, one) && !__builtin_islessequal(nan, one));
  return 0;
}

static int atomics(void) {
  static int shared;
  static char lock;
  int value = 1, old;
  __atomic_store(&shared, &value, __ATOMIC_SEQ_CST);
  __atomic_load(&shared, &old, __ATOMIC_ACQUIRE);
  CHECK(old == 1);
  __atomic_store_n(&shared, 2, __ATOMIC_RELEASE);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  __atomic_exchange(&shared, &value, &old, __ATOMIC_SEQ_CST);
  CHECK(old == 2 && shared == 1);
  CHECK(!__atomic_compare_exchange_n(&shared, &old, 5, 0, 5, 5) && old == 1);
  value = 6;
  CHECK(__atomic_compare_exchange(&shared, &old, &value, 0, 5, 5) && shared == 6);
  CHECK(!__atomic_test_and_set(&lock, 5) && __atomic_test_and_set(&lock, 5));
  __atomic_clear(&lock, 5);
  CHECK(lock == 0 && __atomic_always_lock_free(8, 0) && !__atomic_always_lock_free(32, 0));
  return 0;
}

static int others(void) {
  static _Alignas(16) char bytes[16];
  CHECK(__builtin_classify_type(1) == 1 && __builtin_classify_type(1.0) == 8);
  CHECK(__builtin_assume_aligned(bytes, 16) == bytes);
  CHECK(__builtin_extract_return_addr(bytes) == bytes && __builtin_frob_return_addr(bytes) == bytes);
  CHECK(__builtin_object_size(bytes + 4, 0) == 12 && __builtin_dynamic_object_size(bytes, 0) == 16);
  char *end = bytes;
  __builtin___clear_cache(bytes, ++end);
  CHECK(end == bytes + 1 && strcmp(__builtin_FUNCTION(), "others") == 0 && twice(1, 4) == 8);
  return 0;
}

int main(void) { return integers(INT_MAX, 3UL << 40) | floats(1) | atomics() | others(); }
