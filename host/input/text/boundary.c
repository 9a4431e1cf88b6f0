#include "input/text/boundary.h"

#include "base/clock.h"

#include <ctype.h>
#include <string.h>

enum { SMALLEST_CHUNK = 1 << 6, FIRST_CHUNK = 1 << 18, LONGEST_MARK = 128 };

#define PIPE_WAIT 0.1 /* seconds */
#define NO_WAIT 1e-6  /* as stream_is_idle still looks at the pipe */

/* The first chunk is short, because the others wait to learn the layout from it. */
size_t chunk_size(const TextSyntax *syntax, size_t budget, bool is_first) {
    size_t most = is_first ? FIRST_CHUNK : syntax->longest_chunk;
    return MAX(MIN(budget / syntax->parse_weight, most), (size_t)SMALLEST_CHUNK);
}

/* Returns an offset in the text. In order of preference: a brace or tag that starts a line and follows a
 * closing brace; the start of a line; such a brace within a line; 0. */
static size_t find_boundary(const TextSyntax *syntax, const char *text, size_t size) {
    const char *end = text + size, *within_line = NULL;
    for (const char *at = text; !syntax->read_line && (at = memchr(at, '}', (size_t)(end - at)));) {
        bool starts_line = false;
        for (at++; at < end && edn_is_space(*at); at++)
            starts_line |= *at == '\n';
        if (at < end && (*at == '{' || *at == '#')) {
            if (starts_line)
                return (size_t)(at - text);
            within_line = within_line ? within_line : at;
        }
    }
    const char *newline = memchr(text, '\n', size);
    return newline ? (size_t)(newline + 1 - text) : within_line ? (size_t)(within_line - text) : 0;
}

uint64_t boundary_in_file(int file, const TextSyntax *syntax, uint64_t least, uint64_t size) {
    char text[BOUNDARY_LOOKAHEAD];
    if (least >= size)
        return size;
    size_t count = (size_t)MIN(size - least, (uint64_t)sizeof text);
    return least + (read_at(file, text, count, least) ? find_boundary(syntax, text, count) : 0);
}

/* Whether the last line may be an end mark, whose writer is then waiting for a verdict. */
static bool may_end_in_mark(const char *bytes, size_t size) {
    for (size_t length = strlen("end"); length <= MIN(size, (size_t)LONGEST_MARK); length++) {
        const char *at = bytes + size - length;
        if (*at == '\n')
            return false;
        if (strncasecmp(at, "end", strlen("end")) == 0 && (length == size || !isalpha((unsigned char)at[-1])))
            return true;
    }
    return false;
}

static bool stays_idle(ByteStream *stream, const char *bytes, size_t size, double seconds) {
    return stream_is_idle(stream, may_end_in_mark(bytes, size) ? MIN(seconds, NO_WAIT) : seconds);
}

size_t read_to_boundary(ByteStream *stream, const TextSyntax *syntax, char *bytes, size_t size,
                        bool *is_last) {
    size_t done = stream_read_some(stream, bytes, size);
    double deadline = clock_seconds() + PIPE_WAIT;
    for (size_t count = done; count && done < size; done += count) {
        if (stays_idle(stream, bytes, done, deadline - clock_seconds()))
            return done;
        count = stream_read_some(stream, bytes + done, size - done);
    }
    if (stays_idle(stream, bytes, done, PIPE_WAIT))
        return done;
    const char *ahead;
    size_t count = stream_peek_ready(stream, 1, BOUNDARY_LOOKAHEAD, &ahead);
    *is_last = count < BOUNDARY_LOOKAHEAD && stream->ended;
    return done + stream_read(stream, bytes + done, *is_last ? count : find_boundary(syntax, ahead, count));
}
