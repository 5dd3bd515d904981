// LZ4 compresses text quickly and thoroughly, and expands it again.
#include "lz4.h"

#include "common.h"
#include "lz4hc.h"

enum { SIZE = 1 << 21 };
static char text[SIZE + 16], packed[LZ4_COMPRESSBOUND(SIZE)], unpacked[SIZE];

static void expand(const char *what, int packed_size) {
  for (int round = 0; round < 20; round++)
    require(LZ4_decompress_safe(packed, unpacked, packed_size, SIZE) == SIZE, "decompress");
  require(memcmp(text, unpacked, SIZE) == 0, "round trip");
  report(what, checksum(0, packed, packed_size));
}

int main(void) {
  make_text(text, SIZE);
  int size = 0;
  for (int round = 0; round < 10; round++)
    size = LZ4_compress_default(text, packed, SIZE, sizeof packed);
  expand("fast", size);
  expand("high", LZ4_compress_HC(text, packed, SIZE, sizeof packed, LZ4HC_CLEVEL_DEFAULT));
  return 0;
}
