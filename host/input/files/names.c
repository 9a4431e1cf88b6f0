#include "input/files/names.h"

#include "base/array.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Each list ends with NULL. */
static const char *const compressions[] = {".gz", ".gzip", ".zst",   ".zstd", ".xz",   ".lzma",
                                           ".lz", ".bz2",  ".bzip2", ".lz4",  ".lzip", NULL};
static const char *const archives[] = {".tar", ".tgz", ".txz",  ".tzst", ".tbz", ".tbz2",
                                       ".tb2", ".tlz", ".tlz4", ".zip",  ".7z",  NULL};
static const char *const unread_encodings[] = {".br",  ".brotli", ".lzf",  ".lzw", ".aes",     ".z",
                                               ".sz",  ".snappy", ".s2",   ".lzo", ".lzfse",   ".lrz",
                                               ".bz",  ".bz3",    ".zlib", ".zz",  ".deflate", ".gpg",
                                               ".pgp", ".age",    ".enc",  ".b64", ".base64",  NULL};
static const char *const unread_archives[] = {".rar", ".zipx", ".lha", ".arj", ".xar",  ".cpio",     ".cab",
                                              ".lzh", ".taz",  ".tz",  ".tzo", ".zpaq", ".squashfs", NULL};

static const char *const run_files[RUN_OTHER] = {"history.edn", "test.jepsen", "history.txt", "jepsen.log",
                                                 "test.fressian"};

/* A file's own name, less its suffixes of compression and other encodings. */
typedef struct {
    const char *at;
    size_t length;
    bool is_unread; /* one of those encodings is not read */
} BaseName;

static bool ends_with(BaseName base, const char *suffix) {
    size_t length = strlen(suffix);
    return base.length >= length && strncasecmp(base.at + base.length - length, suffix, length) == 0;
}

/* The length of the listed suffix that the name has, or 0. */
static size_t suffix_among(BaseName base, const char *const *suffixes) {
    const char *dot = memrchr(base.at, '.', base.length);
    for (; dot && *suffixes; suffixes++)
        if ((dot[1] | ('a' - 'A')) == (*suffixes)[1] && ends_with(base, *suffixes))
            return strlen(*suffixes);
    return 0;
}

static bool is_named(BaseName base, const char *name) {
    return base.length == strlen(name) && memcmp(base.at, name, base.length) == 0;
}

static BaseName base_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    BaseName base = {.at = slash ? slash + 1 : path};
    for (base.length = strlen(base.at);;) {
        size_t unread = suffix_among(base, unread_encodings);
        size_t length = unread ? unread : suffix_among(base, compressions);
        if (!length)
            return base;
        base.length -= length;
        base.is_unread |= unread > 0;
    }
}

const Format *name_format(const char *path) {
    BaseName base = base_name_of(path);
    for (FormatId id = FORMAT_AUTO + 1; id < FORMAT_COUNT; id++)
        for (size_t i = 0; i < MOST_SUFFIXES && formats[id]->suffixes[i]; i++)
            if (ends_with(base, formats[id]->suffixes[i]))
                return formats[id];
    return NULL;
}

bool name_is_archive(const char *path) { return suffix_among(base_name_of(path), archives); }

bool name_is_compressed(const char *path) {
    BaseName base = base_name_of(path);
    return base.at[base.length] != '\0';
}

const char *name_refusal(const char *path) {
    BaseName base = base_name_of(path);
    if (ends_with(base, ".fressian"))
        return "the Fressian files of older Jepsen releases are not read; check the run's history.edn or "
               "history.txt, or have Jepsen write them: (jepsen.store/write-history! (jepsen.store/load NAME "
               "TIME))";
    if (suffix_among(base, unread_archives))
        return "this kind of archive is not read; extract it, or use tar, zip or 7z";
    return base.is_unread ? "this compression or encoding is not read; decode the file, or use gzip, zstd, "
                            "xz, bzip2 or lz4"
                          : NULL;
}

/* Such as history.gz, jepsen.log.1 or history.edn.part. */
static bool is_renamed_history(BaseName base) {
    for (RunRank rank = 0; rank < RUN_OTHER; rank++) {
        size_t length = strlen(run_files[rank]);
        if (strncmp(base.at, run_files[rank], length) == 0 && base.at[length] == '.')
            return true;
    }
    return is_named(base, "history") && base.at[base.length];
}

bool name_is_input(const char *path) {
    BaseName base = base_name_of(path);
    /* macOS adds one of these beside each file that it archives. */
    bool is_resource_fork = strncmp(base.at, "._", 2) == 0;
    return (name_format(path) || suffix_among(base, archives) || suffix_among(base, unread_archives) ||
            ends_with(base, ".fressian") || is_renamed_history(base)) &&
           !name_is_results(path) && !is_resource_fork;
}

bool name_says_history(const char *path) {
    static const char start[] = "history.";
    return strncasecmp(base_name_of(path).at, start, strlen(start)) == 0;
}

/* Jepsen's own links repeat a run. A suffix such as .md is a file's, unlike the end of
 * 20200102T030405.000Z. */
bool name_may_link_to_runs(const char *path) {
    BaseName base = base_name_of(path);
    const char *dot = strrchr(base.at, '.');
    return !is_named(base, "latest") && !is_named(base, "current") && *base.at != '.' &&
           !(dot && isalpha((unsigned char)dot[1]));
}

RunRank name_run_rank(const char *path) {
    BaseName base = base_name_of(path);
    RunRank rank = 0;
    while (rank < RUN_OTHER && !is_named(base, run_files[rank]))
        rank++;
    return rank;
}

bool name_is_results(const char *path) { return is_named(base_name_of(path), "results.edn"); }

bool name_is_hidden_by_run(const char *relative_path) {
    static const char keys[] = "independent/";
    bool is_run_file = name_run_rank(relative_path) < RUN_OTHER;
    bool is_direct = !strchr(relative_path, '/');
    if ((is_direct && is_run_file) || !name_is_input(relative_path) ||
        strncmp(relative_path, keys, sizeof keys - 1) == 0)
        return false;
    /* A run's subfolders normally hold the logs of its nodes. */
    const Format *format = name_format(relative_path);
    return is_direct || is_run_file || !format || !format->has_common_suffixes;
}
