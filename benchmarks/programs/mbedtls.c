// Mbed TLS runs its portable ciphers and hashes over one buffer, each on the last one's output.
#include "common.h"
#include "mbedtls/camellia.h"
#include "mbedtls/chacha20.h"
#include "mbedtls/des.h"
#include "mbedtls/poly1305.h"
#include "mbedtls/sha1.h"
#include "mbedtls/sha256.h"
#include "mbedtls/sha512.h"

enum { SIZE = 1 << 18 };
static unsigned char data[SIZE + 16], key[64], vector[16];

int main(void) {
  make_text(data, SIZE);
  mbedtls_camellia_context camellia;
  mbedtls_des_context des;
  mbedtls_camellia_init(&camellia);
  mbedtls_des_init(&des);
  int status = 0;
  for (int round = 0; round < 24; round++) {
    status |= mbedtls_sha512_ret(data, SIZE, key, 0);
    status |= mbedtls_chacha20_crypt(key, vector, 0, SIZE, data, data);
    status |= mbedtls_poly1305_mac(key, data, SIZE, vector);
    status |= mbedtls_sha256_ret(data, SIZE, key, 0);
    status |= mbedtls_camellia_setkey_enc(&camellia, key, 128);
    status |= mbedtls_camellia_crypt_cbc(&camellia, MBEDTLS_CAMELLIA_ENCRYPT, SIZE, vector, data,
                                         data);
    status |= mbedtls_sha1_ret(data, SIZE, key);
    status |= mbedtls_des_setkey_enc(&des, key);
    status |= mbedtls_des_crypt_cbc(&des, MBEDTLS_DES_ENCRYPT, SIZE / 2, vector, data, data);
  }
  require(status == 0, "encrypt");
  report("data", checksum(0, data, SIZE));
  return 0;
}
