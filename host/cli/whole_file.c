#include "cli/whole_file.h"

#include "cli/files.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_stream(const char *path) {
    static const char *const descriptors[] = {"/dev/std", "/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < LENGTH(descriptors); i++)
        if (strncmp(path, descriptors[i], strlen(descriptors[i])) == 0)
            return true;
    struct stat status;
    return strcmp(path, "-") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

/* Opening /dev/stdout anew would give it a second position in its file, and one write would cover another. */
static FILE *open_stream(const char *path) {
    if (strcmp(path, "-") == 0 || same_file(path, "/dev/stdout"))
        return fdopen(dup(STDOUT_FILENO), "wb");
    return same_file(path, "/dev/stderr") ? fdopen(dup(STDERR_FILENO), "wb") : fopen(path, "abe");
}

void whole_file_remove(const char *path) {
    char real[PATH_MAX];
    if (is_stream(path) || !realpath(path, real) || access(real, W_OK) != 0 || unlink(real) == 0)
        return;
    int failed = truncate(real, 0); /* writing it will say why */
    (void)failed;
}

static bool cannot_write(const char *path, int error_number) {
    return complain("cannot write %s: %s", path, strerror(error_number));
}

bool whole_file_open(WholeFile *file, const char *path) {
    *file = (WholeFile){.path = path};
    whole_file_remove(path);
    file->in_place = !is_stream(path) && access(path, F_OK) == 0;
    if (file->in_place || is_stream(path)) {
        file->output.file = file->in_place ? fopen(path, "wbe") : open_stream(path);
        return file->output.file || cannot_write(path, errno);
    }
    char real[PATH_MAX];
    if (!resolve_path(path, real))
        return cannot_write(path, errno);
    if (!output_open(&file->output, real))
        return output_close(&file->output, false) || cannot_write(path, file->output.error_number);
    interrupt_note_scratch(file->output.temporary);
    return true;
}

bool whole_file_close(WholeFile *file, bool keep) {
    Output *output = &file->output;
    if (fflush(output->file) != 0 || ferror(output->file))
        output->error_number = errno ? errno : EIO;
    interrupt_note_scratch(NULL);
    bool written = (output_close(output, keep) || cannot_write(file->path, output->error_number)) && keep;
    if (!written && file->in_place)
        whole_file_remove(file->path);
    return written;
}

bool whole_file_write(const char *path, const char *bytes, size_t length) {
    WholeFile file;
    if (!whole_file_open(&file, path))
        return false;
    fwrite(bytes, 1, length, file.output.file);
    return whole_file_close(&file, true);
}
