// Pipelined loops behind tests at run time: arrays that move in step, in opposite directions, at
// different speeds or not at all, at every distance from one another and for every short trip count.
// Each loop is compared with itself on volatile memory, which no pass may reorder.
#include <stdio.h>
#include <string.h>

typedef unsigned long Word;
enum { LENGTH = 160, MIDDLE = 80, FARTHEST = 36, MOST_TRIPS = 16 };

#define mix(input)            \
  ({                          \
    Word x = (input);         \
    x = (x ^ x >> 7) * 40503; \
    x = (x ^ x >> 9) * 69069; \
    (x ^ x >> 5) * 48271 + 1; \
  })

#define LOOPS(LOOP)                                                                      \
  LOOP(in_step, for (long i = 0; i < n; i++) d[i] = mix(s[i]))                           \
  LOOP(neighbours, for (int i = 0; i < n; i++) d[i] = mix(s[i - 1] + s[i + 2]))          \
  LOOP(two_stores, for (long i = 0; i < n; i++) d[i] = mix(s[i]), s[i] = i)              \
  LOOP(reversed, for (long i = 0; i < n; i++) d[-i] = mix(s[i]))                         \
  LOOP(gather, for (long i = 0; i < n; i++) d[i] = mix(s[2 * i]))                        \
  LOOP(scatter, for (long i = n; i >= 1; i--) d[2 * i] = mix(s[i]))                      \
  LOOP(invariant, for (long i = 0; i <= n; i++) d[i] = mix(*s + i))                      \
  LOOP(one_place, for (long i = 0; i < n; i++) *d = mix(s[i]))                           \
  LOOP(step_three, for (long i = 0; i < n; i += 3) d[-i] = mix(s[i]))                    \
  LOOP(counted_down, for (unsigned left = n; left; left--) *d-- = mix(*s++))             \
  LOOP(wrapping, for (unsigned char c = 250; c != (unsigned char)(250 + n); c++)         \
                     *d++ = mix(*s++ + c))                                               \
  LOOP(indirect, for (long i = 0; i < n; i++) d[s[i] & 3] = mix(s[i + 1]))               \
  LOOP(updated, for (long i = 0; i < n; i++) d[i] += mix(s[i]))                          \
  LOOP(swapping, Word a = 1; Word b = 2; Word c = 3; Word t;                             \
       for (long i = 0; i < n; i++) d[i] = mix(s[i]) + a, t = a, a = b, b = t, c = i;    \
       *d += a * 5 + b * 7 + c)                                                          \
  LOOP(history, Word a = 1; Word b = 2; Word c = 3;                                      \
       for (long i = 0; i < n; i++) d[i] = a, a = b, b = c, c = mix(s[i]);               \
       *d += a * 5 + b * 7 + c)

#define DEFINE(name, ...)                                                            \
  __attribute__((noinline)) static void name(Word *d, Word *s, int n) { __VA_ARGS__; } \
  static void slow_##name(volatile Word *d, volatile Word *s, int n) { __VA_ARGS__; }
LOOPS(DEFINE)

#define ROW(name, ...) {#name, name, slow_##name},
static const struct {
  const char *name;
  void (*fast)(Word *, Word *, int);
  void (*slow)(volatile Word *, volatile Word *, int);
} loops[] = {LOOPS(ROW)};

int main(void) {
  Word got[LENGTH], wanted[LENGTH];
  for (unsigned k = 0; k < sizeof loops / sizeof *loops; k++)
    for (int distance = -FARTHEST; distance <= FARTHEST; distance++)
      for (int n = 0; n <= MOST_TRIPS; n++) {
        for (int i = 0; i < LENGTH; i++) got[i] = wanted[i] = i * 977 + n;
        loops[k].fast(got + MIDDLE + distance, got + MIDDLE, n);
        loops[k].slow(wanted + MIDDLE + distance, wanted + MIDDLE, n);
        if (memcmp(got, wanted, sizeof got) == 0) continue;
        printf("%s: distance %d, %d trips\n", loops[k].name, distance, n);
        return 1;
      }
  return 0;
}
