#include "cli/files.h"

#include "cli/terminal.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_read(const char *path, Text *text) {
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    if (!file)
        return complain("cannot read %s: %s", path, strerror(errno));
    char block[BUFSIZ];
    for (size_t length; (length = fread(block, 1, sizeof block, file));)
        text_append(text, block, length);
    bool read = !ferror(file) || complain("cannot read %s: %s", path, strerror(errno));
    if (file != stdin)
        fclose(file);
    return read && (!text->failed || complain_of_memory());
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void remove_folder(const char *path) { nftw(path, remove_entry, 1, FTW_DEPTH | FTW_PHYS); }

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool same_file(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && S_ISREG(a.st_mode) && stat(other, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool ends_with(const char *text, const char *suffix) {
    return strlen(text) >= strlen(suffix) && strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

bool resolve_path(const char *path, char *resolved) {
    enum { MOST_LINKS = 40 };
    char next[2 * PATH_MAX], folder[PATH_MAX], target[PATH_MAX];
    snprintf(next, sizeof next, "%s", path);
    for (int links = 0; links < MOST_LINKS; links++) {
        char *slash = strrchr(next, '/');
        snprintf(target, sizeof target, "%.*s.", slash ? (int)(slash + 1 - next) : 0, next);
        if (!realpath(target, folder))
            return false;
        errno = ENAMETOOLONG;
        if (snprintf(resolved, PATH_MAX, "%s/%s", folder, slash ? slash + 1 : next) >= PATH_MAX)
            return false;
        ssize_t length = readlink(resolved, target, sizeof target - 1);
        if (length < 0)
            return true;
        snprintf(next, sizeof next, "%s/%.*s", *target == '/' ? "" : folder, (int)length, target);
    }
    errno = ELOOP;
    return false;
}
