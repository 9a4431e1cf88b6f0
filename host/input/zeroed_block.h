#ifndef INPUT_ZEROED_BLOCK_H
#define INPUT_ZEROED_BLOCK_H

#include <stdbool.h>
#include <string.h>

/* An error's text may have raw NULs. This says whether a text has as many in a row as a crash leaves in place
 * of a block that was never written, where operations may have been. */
static inline bool has_zeroed_block(const char *at, const char *end) {
    static const char sector[512];
    size_t size = (size_t)(end - at);
    return size >= sizeof sector && memchr(at, '\0', size) && memmem(at, size, sector, sizeof sector);
}

#endif
