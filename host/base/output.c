#include "base/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ATTEMPTS = 100 };

static bool check(Output *output, bool succeeded) {
    if (!succeeded && !output->error_number)
        output->error_number = errno ? errno : EIO;
    return succeeded;
}

static bool open_temporary(Output *output) {
    for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        char *name;
        if (asprintf(&name, "%s.%ld-%d.partial", output->path, (long)getpid(), attempt) < 0)
            return false;
        if ((output->file = fopen(name, "wbxe"))) {
            output->temporary = name;
            return true;
        }
        free(name);
        if (errno != EEXIST)
            break;
    }
    return false;
}

bool output_open(Output *output, const char *path) {
    *output = (Output){0};
    struct stat status;
    if (strcmp(path, "-") == 0)
        return (output->file = stdout);
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return check(output, (output->file = fopen(path, "wbe")));
    output->path = exists ? realpath(path, NULL) : strdup(path); /* a link stays a link */
    return check(output, output->path && open_temporary(output));
}

bool output_write(Output *output, const Text *text) {
    return check(output, fwrite(text_string(text), 1, text->length, output->file) == text->length);
}

bool output_close(Output *output, bool keep) {
    if (output->file)
        check(output, (output->file == stdout ? fflush : fclose)(output->file) == 0);
    if (output->temporary &&
        !(keep && !output->error_number && check(output, rename(output->temporary, output->path) == 0)))
        unlink(output->temporary);
    free(output->temporary);
    free(output->path);
    return !output->error_number;
}
