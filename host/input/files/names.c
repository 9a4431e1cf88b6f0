#include "input/files/names.h"

#include "base/array.h"

#include <string.h>
#include <strings.h>

/* A file's own name, less any compression suffix. */
typedef struct {
    const char *at;
    size_t length;
} Stem;

static bool ends_with(Stem stem, const char *suffix) {
    size_t length = strlen(suffix);
    return stem.length >= length && strncasecmp(stem.at + stem.length - length, suffix, length) == 0;
}

static bool is_named(Stem stem, const char *name) {
    return stem.length == strlen(name) && memcmp(stem.at, name, stem.length) == 0;
}

static Stem stem_of(const char *path) {
    static const char *const suffixes[] = {".gz", ".zst", ".zstd", ".xz"};
    const char *slash = strrchr(path, '/');
    Stem stem = {slash ? slash + 1 : path, strlen(slash ? slash + 1 : path)};
    for (size_t i = 0; i < LENGTH(suffixes); i++)
        if (ends_with(stem, suffixes[i]))
            return (Stem){stem.at, stem.length - strlen(suffixes[i])};
    return stem;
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
    Stem stem = stem_of(path);
    for (size_t i = 0; i < LENGTH(kinds); i++)
        if (ends_with(stem, kinds[i].suffix))
            return kinds[i].kind;
    return NAME_OTHER;
}

bool name_is_compressed(const char *path) {
    Stem stem = stem_of(path);
    return stem.at[stem.length] != '\0';
}

bool name_is_input(const char *path) {
    Stem stem = stem_of(path);
    bool is_resource_fork =
        strncmp(stem.at, "._", 2) == 0; /* macOS adds one for each file that it archives */
    return name_kind(path) != NAME_OTHER && !is_named(stem, "results.edn") && !is_resource_fork;
}

unsigned name_run_rank(const char *path) {
    static const char *const names[RUN_FILES] = {"history.edn", "test.jepsen", "history.txt", "jepsen.log"};
    Stem stem = stem_of(path);
    unsigned rank = 0;
    while (rank < RUN_FILES && !is_named(stem, names[rank]))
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
