#ifndef INPUT_FILES_DECOMPRESS_H
#define INPUT_FILES_DECOMPRESS_H

#include "input/files/stream.h"

/* If the stream starts as gzip, zstd or xz does, sets `*decompressed` to a new stream over it, which the
 * caller frees; otherwise sets it to NULL. Returns the stream to read from. Without memory, that is
 * `stream`, and it has failed. */
ByteStream *stream_decompress(ByteStream *stream, ByteStream **decompressed);

/* Lets libarchive read from a stream. */
typedef struct {
    ByteStream *stream;
    char bytes[1 << 16];
} ArchiveInput;

struct archive;
int archive_open_stream(struct archive *archive, ArchiveInput *input);

#endif
