/* The checksums are recomputed first. Otherwise the reader would reject every mutation before it parsed
 * anything. */
#include "target.h"

#include "input/bytes.h"

#include <zlib.h>

enum { HEADER_SIZE = 18, BLOCK_HEADER_SIZE = 28, CHECKSUM_AT = 8 };

static void recompute_checksums(uint8_t *at, const uint8_t *end) {
    for (uint64_t length; end - at >= BLOCK_HEADER_SIZE; at += length) {
        length = __builtin_bswap64(load_64(at));
        if (length < BLOCK_HEADER_SIZE || length > (uint64_t)(end - at))
            return;
        memset(at + CHECKSUM_AT, 0, sizeof(uint32_t));
        uLong of_data = crc32_z(0, at + BLOCK_HEADER_SIZE, length - BLOCK_HEADER_SIZE);
        uint32_t checksum = htobe32((uint32_t)crc32_z(of_data, at, BLOCK_HEADER_SIZE));
        memcpy(at + CHECKSUM_AT, &checksum, sizeof checksum);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint8_t *file = malloc(size + 1);
    REQUIRE(file);
    memcpy(file, bytes, size);
    recompute_checksums(file + MIN(size, (size_t)HEADER_SIZE), file + size);
    require_same_however_read(FORMAT_JEPSEN, file, size);
    free(file);
    return 0;
}
