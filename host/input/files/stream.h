/* Bytes in order, from a file, a pipe, a decompressor or an archive's member. */
#ifndef INPUT_FILES_STREAM_H
#define INPUT_FILES_STREAM_H

#include "base/array.h"

#include <stdatomic.h>
#include <stdint.h>

/* Compressed input may expand to the larger of these before it is refused. */
enum { MOST_EXPANSION = 500, FREE_EXPANSION = 1 << 30 };

typedef struct ByteStream ByteStream;

/* Each kind of stream is a structure that has this as its first member. */
struct ByteStream {
    size_t (*pull)(ByteStream *stream, char *bytes, size_t size); /* 0 at the end, or after stream_fail */
    void (*release)(ByteStream *stream);                          /* may be NULL */
    const atomic_bool *stop;
    const uint64_t *compressed_size; /* the bytes so far of the source that it decompresses; or NULL */
    int file;                        /* that it reads directly and does not own; or -1 */
    uint64_t file_size;              /* if that can be read at any offset; else 0 */

    uint64_t pulled;
    ARRAY(char) ahead; /* bytes pulled early; those from `consumed` on have not been read */
    size_t consumed;
    bool keeps_all; /* so that stream_rewind can be called */
    bool ended;
    char problem[200]; /* why it ended early; or empty */
};

/* Allocates `size` zeroed bytes for a kind of stream. Like all that make a stream, it returns NULL without
 * memory. */
void *stream_new(size_t size, const atomic_bool *stop);
ByteStream *stream_of_file(int file, const atomic_bool *stop);
void stream_free(ByteStream *stream); /* but not the stream that it reads from */

/* These end the stream with a problem, unless it has one already, and return 0. */
size_t stream_fail(ByteStream *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));
size_t stream_fail_errno(ByteStream *stream, const char *doing);

/* The first two give fewer bytes than asked for only at the end. stream_read_some gives what is at hand,
 * which is none only at the end. */
size_t stream_peek(ByteStream *stream, size_t size, const char **bytes);
size_t stream_read(ByteStream *stream, char *bytes, size_t size);
size_t stream_read_some(ByteStream *stream, char *bytes, size_t size);

/* As stream_peek, but once it has `least` bytes it does not wait for a pipe. */
size_t stream_peek_ready(ByteStream *stream, size_t least, size_t size, const char **bytes);

void stream_rewind(ByteStream *stream);
uint64_t stream_position(const ByteStream *stream); /* how many bytes have been read */

/* Passes over bytes without reading them, if the stream is a file that has so many left and none read
 * ahead. */
bool stream_skip(ByteStream *stream, uint64_t size);

/* Waits up to `seconds` for a pipe, and says whether reading it would still wait. With 0 or less, any pipe
 * does if nothing has been read ahead. */
bool stream_is_idle(ByteStream *stream, double seconds);

/* Returns the whole of an unread stream as a file that can be read at any offset, and that the caller
 * closes. It is a temporary copy unless the stream is such a file. -1 on failure. */
int stream_as_file(ByteStream *stream, uint64_t *size);

/* False if the file is too short or cannot be read. */
bool read_at(int file, void *bytes, size_t size, uint64_t offset);

#endif
