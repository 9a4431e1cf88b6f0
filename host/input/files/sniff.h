/* What a stream holds, from its first bytes and its name. Nothing here consumes any of it unless it says so.
 */
#ifndef INPUT_FILES_SNIFF_H
#define INPUT_FILES_SNIFF_H

#include "base/options.h"
#include "input/files/stream.h"

typedef enum { CONTENT_TEXT, CONTENT_JEPSEN, CONTENT_PACK, CONTENT_ARCHIVE } Content;

Content sniff_content(ByteStream *stream, const char *path, Format format);

/* Consumes a byte order mark. If the stream is not UTF-8 text, fails it and returns FORMAT_AUTO. */
Format sniff_text(ByteStream *stream, const char *path, Format format);

/* Whether one of a run's files, which may be compressed, has any operation to offer. Consumes the stream. */
bool sniff_history(ByteStream *stream, const char *path);

#endif
