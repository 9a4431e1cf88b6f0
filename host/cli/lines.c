#include "cli/lines.h"

#include "cli/terminal.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Lines lines_on(int descriptor, const char *name) {
    struct stat status;
    bool is_pipe = fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode);
    return (Lines){.name = name, .descriptor = descriptor, .is_pipe = is_pipe};
}

/* A pipe takes up to PIPE_BUF bytes whole or not at all. */
static size_t next_write(const Lines *lines, const char *bytes, size_t length) {
    const char *newline = lines->is_pipe && length > PIPE_BUF ? memrchr(bytes, '\n', PIPE_BUF) : NULL;
    return newline ? (size_t)(newline + 1 - bytes) : length;
}

bool lines_flush(Lines *lines) {
    if (lines->pending.failed && !lines->broken)
        lines->broken = !complain_of_memory();
    const char *bytes = lines->pending.bytes;
    for (size_t left = lines->pending.length; left && !lines->broken;) {
        ssize_t written = write(lines->descriptor, bytes, next_write(lines, bytes, left));
        if (written >= 0) {
            bytes += written;
            left -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = lines->descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            lines->broken = !complain("cannot write %s: %s", lines->name, strerror(errno));
        }
    }
    text_clear(&lines->pending);
    return !lines->broken;
}
