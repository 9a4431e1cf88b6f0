/* Detects what a stream holds, from its first bytes and its name. These only peek at the stream, unless they
 * say otherwise. `asked` is the --format option. */
#ifndef INPUT_FILES_SNIFF_H
#define INPUT_FILES_SNIFF_H

#include "input/files/stream.h"
#include "input/format.h"

/* If neither field is set, the stream is taken for text. */
typedef struct {
    bool is_archive;
    const Format *binary_format;
} Content;

/* A magic number counts for more than --format, and --format for more than the name. */
Content sniff_content(ByteStream *stream, const char *path, FormatId asked);

/* Picks a text format, and consumes a byte order mark. Fails a stream that is not UTF-8, and gives NULL. */
const Format *sniff_text(ByteStream *stream, const char *path, FormatId asked);

/* Whether a file of a Jepsen run, which may be compressed, holds any operation. Consumes the stream. */
bool sniff_history(ByteStream *stream, const char *path);

#endif
