/* The checksums are recomputed first. Otherwise the reader would reject every mutation before it parsed
 * anything. */
#include "target.h"

#include "input/bytes.h"
#include "input/pack/format.h"

#include <xxhash.h>

static void recompute_checksums(uint8_t *file, size_t size) {
    uint8_t *trailer = file + size - TRAILER_SIZE, *block = file + HEADER_SIZE;
    uint64_t count = load_64(trailer);
    if (count > (uint64_t)(trailer - block) / ENTRY_SIZE)
        return;
    uint8_t *index = trailer - count * ENTRY_SIZE;
    for (uint8_t *entry = index; entry < trailer && load_64(entry) <= (uint64_t)(index - block);
         entry += ENTRY_SIZE) {
        store_64(entry + 3 * WORD, XXH3_64bits(block, load_64(entry)));
        block += load_64(entry);
    }
    store_64(trailer + WORD, XXH3_64bits(index, count * ENTRY_SIZE));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    uint8_t *file = malloc(size + 1);
    REQUIRE(file);
    memcpy(file, bytes, size);
    if (size >= HEADER_SIZE + TRAILER_SIZE)
        recompute_checksums(file, size);
    require_same_however_read(FORMAT_AUTO, file, size);
    free(file);
    return 0;
}
