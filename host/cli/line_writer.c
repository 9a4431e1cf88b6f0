#include "cli/line_writer.h"

#include "cli/terminal.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

LineWriter line_writer_new(int descriptor, const char *name) {
    struct stat status;
    bool is_pipe = fstat(descriptor, &status) == 0 && S_ISFIFO(status.st_mode);
    return (LineWriter){.name = name, .descriptor = descriptor, .is_pipe = is_pipe};
}

/* A write of up to PIPE_BUF bytes to a pipe is atomic, so each write ends at the last newline within that
 * many. */
static size_t next_write(const LineWriter *writer, const char *bytes, size_t length) {
    const char *newline = writer->is_pipe && length > PIPE_BUF ? memrchr(bytes, '\n', PIPE_BUF) : NULL;
    return newline ? (size_t)(newline + 1 - bytes) : length;
}

bool line_writer_flush(LineWriter *writer) {
    if (writer->pending.failed && !writer->broken)
        writer->broken = !complain_of_memory();
    const char *bytes = writer->pending.bytes;
    for (size_t left = writer->pending.length; left && !writer->broken;) {
        ssize_t written = write(writer->descriptor, bytes, next_write(writer, bytes, left));
        if (written >= 0) {
            bytes += written;
            left -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = writer->descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            writer->broken = !complain("cannot write %s: %s", writer->name, strerror(errno));
        }
    }
    text_clear(&writer->pending);
    return !writer->broken;
}
