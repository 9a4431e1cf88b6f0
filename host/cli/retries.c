#include "cli/retries.h"

#include "base/output.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_worth_retrying(const Retries *retries, const linsweep_result *earlier) {
    for (size_t i = 0; earlier->verdict == LINSWEEP_UNKNOWN && i < earlier->unknown_count; i++) {
        const char *reason = earlier->unknown[i]->reason;
        if (reason && ((retries->has_more_time && strcmp(reason, "timeout") == 0) ||
                       (retries->has_more_memory && strcmp(reason, "memory") == 0)))
            return true;
    }
    return false;
}

static int by_ordinal(const void *ordinal, const void *retry) {
    uint64_t first = *(const uint64_t *)ordinal, second = ((const Retry *)retry)->ordinal;
    return (first > second) - (first < second);
}

bool retries_have(const Retries *retries, uint64_t ordinal) {
    return retries->list.count &&
           bsearch(&ordinal, retries->list.items, retries->list.count, sizeof(Retry), by_ordinal);
}

static bool copy_with_new_lines(const Retries *retries, FILE *from, FILE *to) {
    const char *new_line = text_string(&retries->lines);
    char *line = NULL;
    size_t capacity = 0, replaced = 0;
    uint64_t offset = 0;
    for (ssize_t length; (length = getline(&line, &capacity, from)) > 0; offset += (uint64_t)length) {
        if (replaced < retries->answered && retries->list.items[replaced].offset == offset) {
            size_t new_length = strcspn(new_line, "\n") + 1;
            fwrite(new_line, 1, new_length, to);
            new_line += new_length;
            replaced++;
        } else {
            fwrite(line, 1, (size_t)length, to);
        }
    }
    free(line);
    return feof(from) && fflush(to) == 0 && !ferror(to);
}

/* The old time stays, since a history that is newer than the file is taken to have changed. */
static int take_over(FILE *old, FILE *copy) {
    int descriptor = fileno(copy);
    struct stat status;
    flock(descriptor, LOCK_EX | LOCK_NB);
    bool ok = fstat(fileno(old), &status) == 0 && fchmod(descriptor, status.st_mode & ACCESSPERMS) == 0 &&
              futimens(descriptor, (struct timespec[]){status.st_atim, status.st_mtim}) == 0 &&
              fdatasync(descriptor) == 0 && fcntl(descriptor, F_SETFL, O_APPEND) == 0;
    return ok ? fcntl(descriptor, F_DUPFD_CLOEXEC, 0) : -1;
}

int retries_write(Retries *retries, const char *path) {
    Output copy = {0};
    FILE *old = fopen(path, "rbe");
    int descriptor = -1;
    if (old && output_open(&copy, path)) {
        interrupt_note_scratch(copy.temporary);
        descriptor = copy_with_new_lines(retries, old, copy.file) ? take_over(old, copy.file) : -1;
        interrupt_note_scratch(NULL);
    }
    int error_number = errno;
    if (!output_close(&copy, descriptor >= 0) && descriptor >= 0) {
        close(descriptor);
        descriptor = -1;
    }
    if (descriptor < 0)
        inform("cannot write %s: %s", path, strerror(copy.error_number ? copy.error_number : error_number));
    else
        text_free(&retries->lines);
    if (old)
        fclose(old);
    return descriptor;
}

void retries_free(Retries *retries) {
    ARRAY_FREE(retries->list);
    text_free(&retries->lines);
}
