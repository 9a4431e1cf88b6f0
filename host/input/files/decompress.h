#ifndef INPUT_FILES_DECOMPRESS_H
#define INPUT_FILES_DECOMPRESS_H

#include "input/files/stream.h"

/* If the stream starts as a compressed file does, sets `*decompressed` to a new stream over it, which the
 * caller frees; otherwise sets it to NULL. Returns the stream to read from. Without memory, that is
 * `stream`, and it has failed. */
ByteStream *stream_decompress(ByteStream *stream, ByteStream **decompressed);

#endif
