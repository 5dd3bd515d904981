// FLAGS: -std=c23
#include <limits.h>
#include <stdarg.h>
#include <stdbit.h>
#include <stdbool.h>
#include <stdckdint.h>
#include <stddef.h>

#define HAS_TYPE(x, T) _Generic((x), T: true, default: false)
#if !true || false || __STDC_VERSION__ != 202311L
#error
#endif

constexpr int rows = 3;
constexpr struct { int width; double scale; } page = {rows * 2, 0.5};
static_assert(page.width == 6 && HAS_TYPE(&rows, const int *));
alignas(32) thread_local int grid[rows][page.width];

enum colour : unsigned char;
static_assert(sizeof(enum colour) == 1);
enum colour : unsigned char { RED = 254, GREEN };
enum : long { FAR = 1 };
static_assert(HAS_TYPE(GREEN, enum colour) && sizeof FAR == 8 && alignof(enum colour) == 1);
struct padded { enum colour : 3; enum colour shade : 2; };

static_assert(HAS_TYPE(nullptr, nullptr_t) && !HAS_TYPE(nullptr, void *) && HAS_TYPE(true, bool));
static_assert(HAS_TYPE(u8"a", unsigned char *) && !HAS_TYPE((int (*)())0, int (*)(int)));

[[nodiscard, reproducible]] static double first(...) {
  va_list list;
  va_start(list);
  double value = va_arg(list, double);
  va_end(list);
  return value;
}

struct node { struct node *next; };
struct node { struct node *next; };

static int zeroed(int n) {
  int row[n] = {};
  return row[n - 1]++;
}

static int *counter(int) { return (static int[]){5}; }

static int bits(void) {
  unsigned char byte = 0b0011'0100;
  return stdc_leading_zeros(byte) == 2 && stdc_trailing_zeros(byte) == 2 && stdc_leading_ones(~0ul) == 64 &&
         stdc_trailing_ones(7u) == 3 && stdc_first_leading_one(byte) == 3 && stdc_first_leading_zero(byte) == 1 &&
         stdc_first_trailing_one(byte) == 3 && stdc_first_trailing_zero((unsigned short)-1) == 0 &&
         stdc_count_ones(byte) == 3 && stdc_count_zeros(byte) == 5 && !stdc_has_single_bit(byte) &&
         stdc_bit_width(0u) == 0 && stdc_bit_floor(byte) == 32 && stdc_bit_ceil(byte) == 64 &&
         stdc_bit_ceil(1ull << 40) == 1ull << 40 && HAS_TYPE(stdc_bit_ceil(byte), unsigned char);
}

int main() {
  constexpr auto step = 2L;
  static auto total = 1.5f;
  auto const name = "x";
  auto int old = 1;
  typeof_unqual(step) sum = {};
  static_assert(HAS_TYPE(total, float) && HAS_TYPE(&name, char *const *));
  for (constexpr int last = 4; sum < last;) sum += step;
  switch (sum) {
    case step * 2: break;
    default: unreachable();
  }
  nullptr_t none = nullptr;
  void (*call)(void) = none;
  bool truth = none;
  if (call != nullptr || truth || none || (old ? nullptr : name)) return 1;
  ++*counter(0);
  if (*counter(0) != 6 || first(total) != 1.5 || zeroed(9) || zeroed(9)) return 2;
  signed char small;
  if (!ckd_add(&small, 100, 28) || ckd_sub(&small, 0u, 128) || small != -128 || !ckd_mul(&sum, LONG_MAX, 2)) return 3;
  return bits() ? 0 : 4;
}
