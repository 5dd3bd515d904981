// What the benchmark programs share: repeatable input, and a checksum of their output.
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline uint32_t next_random(uint64_t *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return *state >> 33;
}

// Takes a word at a time, so that checking the output costs little beside making it.
static inline uint64_t checksum(uint64_t sum, const void *data, size_t size) {
  const unsigned char *bytes = data;
  for (; size >= 8; bytes += 8, size -= 8) {
    uint64_t word;
    memcpy(&word, bytes, 8);
    sum = (sum ^ word ^ sum >> 32) * 0x9E3779B97F4A7C15u;
  }
  while (size--) sum = sum * 31 + *bytes++;
  return sum;
}

static inline void report(const char *what, uint64_t value) {
  printf("%s %016llx\n", what, (unsigned long long)value);
}

static inline void require(int condition, const char *what) {
  if (condition) return;
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

// The file named by the program's one argument, with a null byte after it.
static inline char *read_input(int argc, char **argv) {
  FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  require(file != NULL, "open the input");
  fseek(file, 0, SEEK_END);
  size_t size = ftell(file);
  rewind(file);
  char *text = calloc(size + 1, 1);
  require(fread(text, 1, size, file) == size, "read the input");
  fclose(file);
  return text;
}

// A picture with gradients, edges and some noise, as a photograph has.
static inline unsigned char *make_picture(int width, int height, int channels) {
  unsigned char *pixels = malloc((size_t)width * height * channels), *next = pixels;
  uint64_t state = 1;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      for (int c = 0; c < channels; c++)
        *next++ = (x * (c + 1) + y * (3 - c)) / 4 + (x * x + y * y) / 4096 % 2 * 60 +
                  next_random(&state) % 6;
  return pixels;
}
