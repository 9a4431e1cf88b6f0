#include "input/files/names.h"

#include "base/array.h"

#include <string.h>
#include <strings.h>

/* A file's own name, less any compression suffix. */
typedef struct {
    const char *at;
    size_t length;
} BaseName;

static bool ends_with(BaseName base, const char *suffix) {
    size_t length = strlen(suffix);
    return base.length >= length && strncasecmp(base.at + base.length - length, suffix, length) == 0;
}

static bool is_named(BaseName base, const char *name) {
    return base.length == strlen(name) && memcmp(base.at, name, base.length) == 0;
}

static BaseName base_name_of(const char *path) {
    static const char *const suffixes[] = {".gz", ".zst", ".zstd", ".xz"};
    const char *slash = strrchr(path, '/');
    BaseName base = {slash ? slash + 1 : path, strlen(slash ? slash + 1 : path)};
    for (size_t i = 0; i < LENGTH(suffixes); i++)
        if (ends_with(base, suffixes[i]))
            return (BaseName){base.at, base.length - strlen(suffixes[i])};
    return base;
}

const Format *name_format(const char *path) {
    BaseName base = base_name_of(path);
    for (FormatId id = FORMAT_AUTO + 1; id < FORMAT_COUNT; id++)
        for (size_t i = 0; i < MOST_SUFFIXES && formats[id]->suffixes[i]; i++)
            if (ends_with(base, formats[id]->suffixes[i]))
                return formats[id];
    return NULL;
}

bool name_is_archive(const char *path) {
    static const char *const suffixes[] = {".tar", ".tgz", ".txz", ".tzst", ".zip"};
    BaseName base = base_name_of(path);
    for (size_t i = 0; i < LENGTH(suffixes); i++)
        if (ends_with(base, suffixes[i]))
            return true;
    return false;
}

bool name_is_compressed(const char *path) {
    BaseName base = base_name_of(path);
    return base.at[base.length] != '\0';
}

bool name_is_input(const char *path) {
    BaseName base = base_name_of(path);
    /* macOS adds one of these beside each file that it archives. */
    bool is_resource_fork = strncmp(base.at, "._", 2) == 0;
    return (name_format(path) || name_is_archive(path)) && !is_named(base, "results.edn") &&
           !is_resource_fork;
}

unsigned name_run_rank(const char *path) {
    static const char *const names[RUN_FILES] = {"history.edn", "test.jepsen", "history.txt", "jepsen.log"};
    BaseName base = base_name_of(path);
    unsigned rank = 0;
    while (rank < RUN_FILES && !is_named(base, names[rank]))
        rank++;
    return rank;
}

bool name_is_hidden_by_run(const char *relative_path) {
    static const char keys[] = "independent/";
    bool is_run_file = name_run_rank(relative_path) < RUN_FILES;
    if (!name_is_input(relative_path) || strncmp(relative_path, keys, sizeof keys - 1) == 0)
        return false;
    if (!strchr(relative_path, '/'))
        return !is_run_file;
    /* A run's subfolders normally hold the logs of its nodes. */
    const Format *format = name_format(relative_path);
    return is_run_file || !format || !format->has_common_suffixes;
}
