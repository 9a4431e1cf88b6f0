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

NameKind name_kind(const char *path) {
    static const struct {
        const char *suffix;
        NameKind kind;
    } kinds[] = {
        {".edn", NAME_EDN},     {".log", NAME_LOG},     {".txt", NAME_LOG},       {".json", NAME_JSON},
        {".jsonl", NAME_JSON},  {".ndjson", NAME_JSON}, {".jepsen", NAME_JEPSEN}, {".lsw", NAME_PACK},
        {".tar", NAME_ARCHIVE}, {".tgz", NAME_ARCHIVE}, {".txz", NAME_ARCHIVE},   {".tzst", NAME_ARCHIVE},
        {".zip", NAME_ARCHIVE},
    };
    BaseName base = base_name_of(path);
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (ends_with(base, kinds[i].suffix))
            return kinds[i].kind;
    return NAME_OTHER;
}

bool name_is_compressed(const char *path) {
    BaseName base = base_name_of(path);
    return base.at[base.length] != '\0';
}

bool name_is_input(const char *path) {
    BaseName base = base_name_of(path);
    bool is_resource_fork =
        strncmp(base.at, "._", 2) == 0; /* macOS adds one for each file that it archives */
    return name_kind(path) != NAME_OTHER && !is_named(base, "results.edn") && !is_resource_fork;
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
    return is_run_file || name_kind(relative_path) != NAME_LOG; /* the nodes' own logs belong to a store */
}
