#ifndef INPUT_FILES_EXPAND_H
#define INPUT_FILES_EXPAND_H

#include "input/files/stream.h"

/* If the stream starts as gzip, zstd or xz does, sets `*expanded` to a new one that decompresses it, else to
 * NULL. Returns the stream to read: that one, or the first. Without memory the first one fails. */
Stream *stream_expand(Stream *stream, Stream **expanded);

/* For libarchive, which reads a stream through this callback. */
typedef struct {
    Stream *stream;
    char bytes[1 << 16];
} Supply;

struct archive;
int supply_archive(struct archive *archive, Supply *supply);

#endif
