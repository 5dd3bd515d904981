// bzip2 compresses text and expands it again.
#include "bzlib.h"

#include "common.h"

enum { SIZE = 1 << 20 };
static char text[SIZE + 16], packed[SIZE], unpacked[SIZE];

int main(void) {
  make_text(text, SIZE);
  for (int block = 1; block <= 5; block += 4) {
    unsigned packed_size = SIZE, size = SIZE;
    require(BZ2_bzBuffToBuffCompress(packed, &packed_size, text, SIZE, block, 0, 0) == BZ_OK,
            "compress");
    require(BZ2_bzBuffToBuffDecompress(unpacked, &size, packed, packed_size, 0, 0) == BZ_OK,
            "decompress");
    require(size == SIZE && memcmp(text, unpacked, SIZE) == 0, "round trip");
    report("packed", checksum(0, packed, packed_size));
  }
  return 0;
}
