#include "cli/files.h"

#include "cli/terminal.h"

#include <errno.h>
#include <ftw.h>
#include <libgen.h>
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

bool file_close(FILE *file, const char *path) {
    bool ok = !ferror(file);
    return (fclose(file) == 0 && ok) || complain("cannot write %s: %s", path, strerror(errno));
}

bool file_write(const char *path, const char *bytes, size_t length) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return complain("cannot write %s: %s", path, strerror(errno));
    fwrite(bytes, 1, length, file);
    return file_close(file, path);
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

static bool is_within(const char *real_path, const char *folder) {
    char real_folder[PATH_MAX];
    if (!is_folder(folder) || !realpath(folder, real_folder))
        return false;
    size_t length = strlen(real_folder);
    return strncmp(real_path, real_folder, length) == 0 && (!real_path[length] || real_path[length] == '/');
}

static bool results_stay_out_of_input(const Arguments *arguments) {
    const char *results = arguments->values[OPTION_OUTPUT];
    if (!results || !(ends_with(results, "json") || ends_with(results, ".jsonl")))
        return true;
    char copy[PATH_MAX], folder[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", results);
    if (!realpath(dirname(copy), folder))
        return true; /* opening it will say why */
    for (size_t i = 0; i < arguments->paths.count; i++)
        if (is_within(folder, arguments->paths.items[i]))
            return complain("%s is inside %s, and would be read as a history; write it elsewhere", results,
                            arguments->paths.items[i]);
    return true;
}

static bool is_output(OptionId id) { return option_table[id].is_output_file; }

static bool output_is_safe(const Arguments *arguments, OptionId id) {
    const char *output = arguments->values[id], *name = option_table[id].name;
    for (size_t i = 0; i < arguments->paths.count; i++)
        if (same_file(output, arguments->paths.items[i]))
            return complain("--%s would overwrite the input %s", name, output);
    /* As in `check -o *.edn`, where the first history becomes the option's value. */
    bool names_history = ends_with(output, ".edn") || ends_with(output, ".jepsen");
    if (names_history && id != OPTION_MINIMAL && access(output, F_OK) == 0)
        return complain("--%s would overwrite %s, which looks like a history", name, output);
    for (OptionId other = 0; other < id; other++) {
        const char *path = arguments->values[other];
        bool is_file = is_output(other) || other == OPTION_FILES_FROM || other == OPTION_MODEL;
        if (path && is_file && (same_file(output, path) || (is_output(other) && strcmp(output, path) == 0)))
            return complain("--%s and --%s both name %s", option_table[other].name, name, output);
    }
    return true;
}

bool outputs_are_safe(const Arguments *arguments) {
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (is_output(id) && arguments->values[id] && !output_is_safe(arguments, id))
            return false;
    return results_stay_out_of_input(arguments);
}
