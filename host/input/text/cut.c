#include "input/text/cut.h"

#include "base/clock.h"
#include "input/edn/forms.h"

#include <string.h>

enum {
    JSON_WEIGHT = 4,
    LOG_WEIGHT = 2,
    SMALLEST_PIECE = 1 << 6,
    FIRST_PIECE = 1 << 18,
    LONGEST_JSON = 1 << 22,
    LONGEST_PIECE = 1 << 25
};

#define PIPE_PATIENCE 0.1 /* seconds */

size_t cut_weight(Format format) {
    return format == FORMAT_JSON ? JSON_WEIGHT : format == FORMAT_LOG ? LOG_WEIGHT : 1;
}

/* The first piece is short, because the others wait to learn the layout from it. */
size_t cut_size(Format format, size_t budget, bool is_first) {
    size_t most = is_first ? FIRST_PIECE : format == FORMAT_JSON ? LONGEST_JSON : LONGEST_PIECE;
    return MAX(MIN(budget / cut_weight(format), most), (size_t)SMALLEST_PIECE);
}

/* A map that follows a map is most likely a record, the more so if it starts a line. */
static size_t find_cut(Format format, const char *text, size_t size) {
    const char *end = text + size, *within_line = NULL;
    for (const char *at = text; format != FORMAT_LOG && (at = memchr(at, '}', (size_t)(end - at)));) {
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

uint64_t cut_file(int file, Format format, uint64_t least, uint64_t size) {
    char text[CUT_LOOK];
    if (least >= size)
        return size;
    size_t count = (size_t)MIN(size - least, (uint64_t)sizeof text);
    return least + (read_at(file, text, count, least) ? find_cut(format, text, count) : 0);
}

size_t cut_stream(Stream *stream, Format format, char *bytes, size_t size, bool *is_last) {
    size_t done = stream_read_some(stream, bytes, size);
    double deadline = clock_seconds() + PIPE_PATIENCE;
    for (size_t count = done; count && done < size; done += count) {
        if (stream_is_idle(stream, deadline - clock_seconds()))
            return done;
        count = stream_read_some(stream, bytes + done, size - done);
    }
    if (stream_is_idle(stream, PIPE_PATIENCE))
        return done;
    const char *ahead;
    size_t count = stream_peek(stream, CUT_LOOK, &ahead);
    *is_last = count < CUT_LOOK;
    return done + stream_read(stream, bytes + done, *is_last ? count : find_cut(format, ahead, count));
}
