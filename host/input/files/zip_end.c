/* A zip file ends in a record that gives the offset and the size of its directory. Of two that were joined,
 * libarchive reads only one; but then the last record's offsets, which count from the start of its own file,
 * do not lead up to it. The layout is that of PKWARE's APPNOTE.TXT. */
#include "input/files/zip_end.h"

#include "input/bytes.h"
#include "input/files/stream.h"

enum {
    MAGIC_SIZE = 4,
    END_SIZE = 22,
    END_DIRECTORY_AT = 12, /* 32 bits of size, then 32 of offset */
    END_COMMENT_AT = 20,   /* 16 bits of length */
    ZIP64_END_SIZE = 56,   /* in a large file, this record and a locator come before the end */
    LOCATOR_SIZE = 20,
    LOCATOR_OFFSET_AT = 8,
    LONGEST_TAIL = 1 << 17 /* more than the longest comment, and padding to a block */
};

static const char cut_off[] = "it is cut off: the zip file's directory does not end";
static const char joined[] = "it is several zip files joined together; give each by itself";

/* `tail` is the file's last `size` bytes, from offset `start`. */
static const char *tail_problem(const uint8_t *tail, size_t size, uint64_t start) {
    if (size < END_SIZE)
        return cut_off;
    size_t at = size - END_SIZE;
    while (memcmp(tail + at, "PK\5\6", MAGIC_SIZE) != 0)
        if (!at--)
            return cut_off;
    size_t after = at + END_SIZE + (tail[at + END_COMMENT_AT] | (size_t)tail[at + END_COMMENT_AT + 1] << 8);
    if (after < size && memchr(tail + after, 'P', size - after))
        return joined;
    uint64_t directory = load_64(tail + at + END_DIRECTORY_AT);
    uint64_t expected = (directory & UINT32_MAX) + (directory >> 32);
    if (at >= LOCATOR_SIZE && memcmp(tail + at - LOCATOR_SIZE, "PK\6\7", MAGIC_SIZE) == 0)
        expected = load_64(tail + at - LOCATOR_SIZE + LOCATOR_OFFSET_AT) + ZIP64_END_SIZE + LOCATOR_SIZE;
    return expected == start + at ? NULL : joined;
}

const char *zip_end_problem(int file, uint64_t size) {
    size_t tail_size = (size_t)MIN(size, (uint64_t)LONGEST_TAIL);
    uint8_t *tail = malloc(tail_size + 1);
    if (!tail)
        return "out of memory";
    const char *problem = read_at(file, tail, tail_size, size - tail_size)
                              ? tail_problem(tail, tail_size, size - tail_size)
                              : cut_off;
    free(tail);
    return problem;
}
