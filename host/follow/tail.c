#include "follow/tail.h"

#include "base/array.h"
#include "input/files/stream.h"
#include "input/files/walk.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_SIZE = 1 << 20 }; /* the writer can go on for this long while a round is being checked */

static TailOutcome fail(Tail *tail, const char *problem, int error_number) {
    snprintf(tail->problem, sizeof tail->problem, "%s%s%s", problem, error_number ? ": " : "",
             error_number ? strerror(error_number) : "");
    return TAIL_BROKEN;
}

static TailOutcome wait_idly(double seconds) {
    poll(NULL, 0, (int)(1000 * seconds));
    return TAIL_IDLE;
}

/* TAIL_READ once it is open. */
static TailOutcome open_file(Tail *tail) {
    struct stat status;
    if ((tail->file = open_input(tail->path)) < 0)
        return errno == ENOENT && tail->stop_at == UINT64_MAX ? TAIL_IDLE : fail(tail, "cannot open", errno);
    if (fstat(tail->file, &status) != 0)
        return fail(tail, "cannot read", errno);
    if (S_ISDIR(status.st_mode)) {
        fail(tail, "it is a folder", 0);
        return TAIL_REFUSED;
    }
    if (S_ISFIFO(status.st_mode))
        fcntl(tail->file, F_SETPIPE_SZ, PIPE_SIZE);
    tail->is_endless = S_ISREG(status.st_mode) && tail->file != STDIN_FILENO;
    return TAIL_READ;
}

static size_t count_remembered(const Tail *tail) {
    return (size_t)MIN(tail->offset, (uint64_t)REMEMBERED_BYTES);
}

static bool is_written_over(const Tail *tail) {
    char bytes[REMEMBERED_BYTES];
    size_t count = count_remembered(tail);
    return !read_at(tail->file, bytes, count, tail->offset - count) || memcmp(bytes, tail->last, count) != 0;
}

static void remember(Tail *tail, const char *bytes, size_t size) {
    size_t added = MIN(size, (size_t)REMEMBERED_BYTES), old = count_remembered(tail);
    size_t kept = MIN(old, REMEMBERED_BYTES - added);
    memmove(tail->last, tail->last + old - kept, kept);
    memcpy(tail->last + kept, bytes + size - added, added);
    tail->offset += size;
}

/* A file that has only been removed or renamed may still be written to. */
static bool is_replaced(const Tail *tail) {
    struct stat own, named;
    return fstat(tail->file, &own) == 0 && stat(tail->path, &named) == 0 &&
           (own.st_ino != named.st_ino || own.st_dev != named.st_dev);
}

/* At the end of what a regular file has so far. */
static TailOutcome wait_for_growth(Tail *tail, double seconds) {
    if (!is_replaced(tail))
        return wait_idly(seconds);
    if (tail->offset)
        return fail(tail, "another file took its name while it was being followed", 0);
    tail_close(tail);
    return TAIL_IDLE;
}

static TailOutcome read_some(Tail *tail, char *bytes, size_t *size, double seconds) {
    size_t wanted = (size_t)MIN((uint64_t)*size, tail->stop_at - tail->offset);
    struct pollfd request = {.fd = tail->file, .events = POLLIN};
    *size = 0;
    if (wanted && !tail->is_endless && poll(&request, 1, (int)(1000 * seconds)) <= 0)
        return TAIL_IDLE;
    ssize_t count = wanted ? read(tail->file, bytes, wanted) : 0;
    if (count < 0)
        return errno == EINTR || errno == EAGAIN ? TAIL_IDLE : fail(tail, "cannot read", errno);
    if (tail->is_endless && is_written_over(tail))
        return fail(tail, "the file was truncated or written over while it was being followed", 0);
    remember(tail, bytes, *size = (size_t)count);
    if (count)
        return TAIL_READ;
    TailOutcome outcome = tail->is_endless ? wait_for_growth(tail, wanted ? seconds : 0) : TAIL_ENDED;
    return outcome != TAIL_BROKEN && tail->stop_at != UINT64_MAX ? TAIL_STOPPED : outcome;
}

TailOutcome tail_read(Tail *tail, char *bytes, size_t *size, double seconds) {
    TailOutcome opened = tail->file < 0 ? open_file(tail) : TAIL_READ;
    if (opened == TAIL_READ)
        return read_some(tail, bytes, size, seconds);
    *size = 0;
    return opened == TAIL_IDLE ? wait_idly(seconds) : opened;
}

void tail_stop(Tail *tail) {
    struct stat status;
    int waiting = 0;
    if (tail->is_endless && !tail->offset)
        tail_close(tail); /* another file may have taken its name */
    bool is_open = tail->file >= 0 || open_file(tail) == TAIL_READ;
    if (is_open && fstat(tail->file, &status) == 0 && S_ISREG(status.st_mode)) {
        tail->stop_at = tail->offset + (uint64_t)MAX(status.st_size - lseek(tail->file, 0, SEEK_CUR), 0);
        return;
    }
    if (is_open)
        ioctl(tail->file, FIONREAD, &waiting);
    else
        tail_close(tail);
    tail->stop_at = tail->offset + (uint64_t)waiting;
}

void tail_close(Tail *tail) {
    close_input(tail->file);
    tail->file = -1;
}
