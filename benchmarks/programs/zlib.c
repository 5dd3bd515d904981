// zlib compresses text at three levels and expands it again.
#include "zlib.h"

#include "common.h"

enum { SIZE = 1 << 21, WORDS = 4096 };
static unsigned char text[SIZE + 16], packed[SIZE], unpacked[SIZE];

// Words of a random vocabulary, of which a few are much the most frequent.
static void make_text(void) {
  static char words[WORDS][12];
  uint64_t state = 1;
  for (int i = 0; i < WORDS; i++)
    for (int j = 2 + next_random(&state) % 8; j >= 0; j--)
      words[i][j] = j ? 'a' + next_random(&state) % 26 : ' ';
  for (size_t size = 0; size < SIZE;) {
    uint32_t range = 1 + next_random(&state) % WORDS;
    const char *word = words[next_random(&state) % range];
    memcpy(text + size, word, sizeof *words);
    size += strlen(word);
  }
}

int main(void) {
  make_text();
  for (int level = 1; level <= 9; level += 4) {
    uLongf packed_size = SIZE, size = SIZE;
    require(compress2(packed, &packed_size, text, SIZE, level) == Z_OK, "compress");
    for (int round = 0; round < 3; round++)
      require(uncompress(unpacked, &size, packed, packed_size) == Z_OK, "uncompress");
    require(size == SIZE && memcmp(text, unpacked, SIZE) == 0, "round trip");
    printf("level %d: %lu bytes, crc %08lx\n", level, packed_size, crc32(0, packed, packed_size));
  }
  return 0;
}
