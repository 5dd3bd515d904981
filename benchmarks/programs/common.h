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

// Words of a random vocabulary, of which a few are much the most frequent. The last word may end up
// to 12 bytes past `size`.
static inline void make_text(void *text, size_t size) {
  enum { WORDS = 4096 };
  static char words[WORDS][12];
  uint64_t state = 1;
  for (int i = 0; i < WORDS; i++)
    for (int j = 2 + next_random(&state) % 8; j >= 0; j--)
      words[i][j] = j ? 'a' + next_random(&state) % 26 : ' ';
  for (size_t done = 0; done < size;) {
    uint32_t range = 1 + next_random(&state) % WORDS;
    const char *word = words[next_random(&state) % range];
    memcpy((char *)text + done, word, sizeof *words);
    done += strlen(word);
  }
}

// An array of records in JSON, which is YAML too.
static inline char *make_records(int count) {
  enum { RECORD = 256, NOTE = 40 };
  char *records = malloc((size_t)count * RECORD), *next = records, *text = malloc(count + 2 * NOTE);
  uint64_t state = 1;
  make_text(text, count + NOTE);
  for (int i = 0; i < count; i++) {
    unsigned r = next_random(&state);
    next += sprintf(next,
                    "%c\n  {\"id\": %d, \"note\": \"%.*s\\n\", \"open\": %s,\n"
                    "   \"tags\": [\"t%u\", \"caf\\u00e9\", null], \"owner\": {\"name\": \"n%x\"}}",
                    i ? ',' : '[', i, r % NOTE, text + i, r & 64 ? "true" : "false", r % 97, r);
  }
  strcpy(next, "]\n");
  free(text);
  return records;
}
