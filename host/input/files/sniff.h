/* Detects what a stream holds, from its first bytes and its name. These only peek at the stream, unless they
 * say otherwise. `asked` is the --format option. */
#ifndef INPUT_FILES_SNIFF_H
#define INPUT_FILES_SNIFF_H

#include "base/options.h"
#include "input/files/stream.h"
#include "input/format.h"

/* If no field is set, the stream is taken for text. */
typedef struct {
    bool is_archive;
    const Format *binary_format;
    const char *refusal; /* a constant that says why it is not read */
} Content;

/* A magic number counts for more than --format, that for more than the look of a text, and that for more than
 * the name. */
Content sniff_content(ByteStream *stream, const char *path, FormatId asked);

/* Picks a text format, and consumes a byte order mark. Fails a stream that is not UTF-8, and gives NULL. */
const Format *sniff_text(ByteStream *stream, const char *path, FormatId asked);

/* Of a file in a folder whose name is that of input: whether it is input only if its first bytes match, and
 * whether they do. The second takes a stream that may be compressed, and consumes it. */
bool sniff_is_needed(const char *path, const Options *options);
bool sniff_is_input(ByteStream *stream, const char *path);

#endif
