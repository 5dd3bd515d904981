// The GSM 06.10 speech codec encodes and decodes two minutes of gliding tones and noise.
#include "gsm.h"

#include "common.h"

enum { FRAMES = 6000, SAMPLES = 160 };

int main(void) {
  gsm encoder = gsm_create(), decoder = gsm_create();
  uint64_t state = 1, sum = 0;
  unsigned phase = 0;
  for (int frame = 0; frame < FRAMES; frame++) {
    gsm_signal samples[SAMPLES];
    gsm_frame bits;
    for (int i = 0; i < SAMPLES; i++) {
      phase += 900 + frame % 200 * 11;
      int wave = abs((int)(phase % 65536) - 32768) - 16384;
      samples[i] = wave * (1 + frame % 7) / 8 + (int)(next_random(&state) % 1024) - 512;
    }
    gsm_encode(encoder, samples, bits);
    require(gsm_decode(decoder, bits, samples) == 0, "decode");
    sum = checksum(checksum(sum, bits, sizeof bits), samples, sizeof samples);
  }
  report("speech", sum);
  return 0;
}
