// KISS FFT transforms noise there and back, at sizes that need each of its butterflies.
#include "common.h"
#include "kiss_fft.h"

enum { LARGEST = 4096 };
static kiss_fft_cpx samples[LARGEST], spectrum[LARGEST], restored[LARGEST];

int main(void) {
  static const int sizes[] = {LARGEST, 2048, 1800, 1470};
  uint64_t state = 1;
  for (int i = 0; i < LARGEST; i++) {
    samples[i].r = next_random(&state) % 256;
    samples[i].i = next_random(&state) % 256;
  }
  for (int i = 0; i < 4; i++) {
    kiss_fft_cfg forward = kiss_fft_alloc(sizes[i], 0, NULL, NULL);
    kiss_fft_cfg inverse = kiss_fft_alloc(sizes[i], 1, NULL, NULL);
    for (int round = 0; round < 800; round++) {
      kiss_fft(forward, samples, spectrum);
      kiss_fft(inverse, spectrum, restored);
    }
    report("restored", checksum(0, restored, sizes[i] * sizeof *restored));
  }
  return 0;
}
