#ifndef INPUT_FILES_DECOMPRESS_H
#define INPUT_FILES_DECOMPRESS_H

#include "input/files/stream.h"

/* If the stream starts as gzip, zstd or xz does, sets `*expanded` to a new one that decompresses it, else to
 * NULL. Returns the stream to read: that one, or the first. Without memory the first one fails. */
ByteStream *stream_decompress(ByteStream *stream, ByteStream **decompressed);

/* For libarchive, which reads a stream through this callback. */
typedef struct {
    ByteStream *stream;
    char bytes[1 << 16];
} ArchiveInput;

struct archive;
int archive_open_stream(struct archive *archive, ArchiveInput *input);

#endif
