#include "input/files/stream.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 50, LARGEST_PULL = 1 << 20, COPY_SIZE = 1 << 16, PIPE_SIZE = 1 << 20 };

void *stream_new(size_t size, const atomic_bool *stop) {
    ByteStream *stream = calloc(1, size);
    if (stream) {
        stream->stop = stop;
        stream->file = -1;
    }
    return stream;
}

void stream_free(ByteStream *stream) {
    if (stream) {
        if (stream->release)
            stream->release(stream);
        ARRAY_FREE(stream->ahead);
    }
    free(stream);
}

size_t stream_fail(ByteStream *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!*stream->problem)
        vsnprintf(stream->problem, sizeof stream->problem, format, arguments);
    va_end(arguments);
    stream->ended = true;
    return 0;
}

size_t stream_fail_errno(ByteStream *stream, const char *doing) {
    return stream_fail(stream, "cannot %s: %s", doing, strerror(errno));
}

/* ---- Files and pipes ---- */

static bool has_input(int file, int milliseconds) {
    struct pollfd request = {.fd = file, .events = POLLIN};
    int ready = poll(&request, 1, milliseconds);
    return ready > 0 || (ready < 0 && errno != EINTR);
}

static size_t pull_from_file(ByteStream *stream, char *bytes, size_t size) {
    while (!*stream->stop) {
        if (!stream->file_size && !has_input(stream->file, POLL_MILLISECONDS))
            continue;
        ssize_t count = stream->file_size ? pread(stream->file, bytes, size, (off_t)stream->pulled)
                                          : read(stream->file, bytes, size);
        if (count >= 0)
            return (size_t)count;
        if (errno != EINTR && errno != EAGAIN)
            return stream_fail_errno(stream, "read");
    }
    return stream_fail(stream, "cancelled");
}

ByteStream *stream_of_file(int file, const atomic_bool *stop) {
    ByteStream *stream = stream_new(sizeof *stream, stop);
    if (!stream)
        return NULL;
    stream->pull = pull_from_file;
    stream->file = file;
    struct stat status;
    if (fstat(file, &status) != 0)
        stream_fail_errno(stream, "read");
    else if (S_ISREG(status.st_mode) && (file != STDIN_FILENO || lseek(file, 0, SEEK_CUR) == 0))
        stream->file_size = (uint64_t)status.st_size;
    else if (S_ISFIFO(status.st_mode))
        fcntl(file, F_SETPIPE_SZ, PIPE_SIZE); /* only for speed */
    return stream;
}

bool stream_is_idle(ByteStream *stream, double seconds) {
    return stream->file >= 0 && !stream->ended && stream->consumed == stream->ahead.count &&
           (seconds <= 0 || !has_input(stream->file, (int)(1000 * seconds)));
}

bool read_at(int file, void *bytes, size_t size, uint64_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

/* ---- Reading ---- */

static size_t pull(ByteStream *stream, char *bytes, size_t size) {
    if (stream->ended)
        return 0;
    if (*stream->stop)
        return stream_fail(stream, "cancelled");
    if (stream->compressed_size && stream->pulled > FREE_EXPANSION &&
        stream->pulled / MOST_EXPANSION > *stream->compressed_size)
        return stream_fail(stream, "it expands past the limit: 1 GiB, or %d times its compressed size",
                           MOST_EXPANSION);
    size_t count = stream->pull(stream, bytes, MIN(size, (size_t)LARGEST_PULL));
    stream->pulled += count;
    stream->ended |= !count;
    return count;
}

static bool pull_ahead(ByteStream *stream, size_t size) {
    if (!stream->keeps_all && stream->consumed) {
        stream->ahead.count -= stream->consumed;
        memmove(stream->ahead.items, stream->ahead.items + stream->consumed, stream->ahead.count);
        stream->consumed = 0;
    }
    if (!ARRAY_RESERVE(stream->ahead, stream->ahead.count + size))
        return stream_fail(stream, "out of memory");
    size_t count = pull(stream, stream->ahead.items + stream->ahead.count, size);
    stream->ahead.count += count;
    return count;
}

static size_t available(const ByteStream *stream) {
    assert(stream->consumed <= stream->ahead.count);
    return stream->ahead.count - stream->consumed;
}

uint64_t stream_position(const ByteStream *stream) { return stream->pulled - available(stream); }

size_t stream_peek(ByteStream *stream, size_t size, const char **bytes) {
    return stream_peek_ready(stream, size, size, bytes);
}

static bool would_wait(const ByteStream *stream) {
    return stream->file >= 0 && !stream->file_size && !stream->ended && !has_input(stream->file, 0);
}

size_t stream_peek_ready(ByteStream *stream, size_t least, size_t size, const char **bytes) {
    while (available(stream) < size && (available(stream) < least || !would_wait(stream)) &&
           pull_ahead(stream, size - available(stream)))
        continue;
    *bytes = stream->ahead.items ? stream->ahead.items + stream->consumed : "";
    return MIN(available(stream), size);
}

size_t stream_read_some(ByteStream *stream, char *bytes, size_t size) {
    if (!available(stream) && !stream->keeps_all)
        return pull(stream, bytes, size);
    if (!available(stream) && !pull_ahead(stream, size))
        return 0;
    size_t count = MIN(size, available(stream));
    memcpy(bytes, stream->ahead.items + stream->consumed, count);
    stream->consumed += count;
    return count;
}

size_t stream_read(ByteStream *stream, char *bytes, size_t size) {
    size_t done = 0;
    for (size_t count; done < size && (count = stream_read_some(stream, bytes + done, size - done));)
        done += count;
    return done;
}

bool stream_skip(ByteStream *stream, uint64_t size) {
    bool can_skip = !available(stream) && !stream->keeps_all && stream->pulled < stream->file_size &&
                    size <= stream->file_size - stream->pulled;
    stream->pulled += can_skip ? size : 0;
    return can_skip;
}

void stream_rewind(ByteStream *stream) {
    assert(stream->ahead.count == stream->pulled); /* no byte has been dropped */
    stream->consumed = 0;
    stream->keeps_all = false;
}

/* ---- Temporary copies ---- */

static int open_temporary(void) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/linsweep.XXXXXX", folder && *folder ? folder : "/tmp");
    int file = mkostemp(path, O_CLOEXEC);
    if (file >= 0)
        unlink(path);
    return file;
}

static bool write_all(int file, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file, bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

int stream_as_file(ByteStream *stream, uint64_t *size) {
    *size = stream->file_size;
    int file = stream->file_size ? fcntl(stream->file, F_DUPFD_CLOEXEC, 0) : open_temporary();
    bool is_written = file >= 0;
    const char *bytes;
    for (size_t count;
         !stream->file_size && is_written && (count = stream_peek(stream, COPY_SIZE, &bytes));) {
        is_written = write_all(file, bytes, count);
        stream->consumed += count;
        *size += count;
    }
    if (!is_written)
        stream_fail_errno(stream, stream->file_size ? "read" : "make a temporary copy");
    if (!*stream->problem)
        return file;
    if (file >= 0)
        close(file);
    return -1;
}
