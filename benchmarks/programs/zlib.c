// zlib compresses text at three levels and expands it again.
#include "zlib.h"

#include "common.h"

enum { SIZE = 1 << 21 };
static unsigned char text[SIZE + 16], packed[SIZE], unpacked[SIZE];

int main(void) {
  make_text(text, SIZE);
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
