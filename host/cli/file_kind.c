#include "cli/file_kind.h"

#include "cli/files.h"
#include "cli/run_record.h"

#include <limits.h>
#include <regex.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD_BYTES = 1 << 16 };

#define RESULT_START "^\\{\"history\": ?\"([^\"\\]|\\\\.)*\", ?\"verdict\":"

/* Extended regular expressions for a file's first bytes. The first that matches decides. */
static const struct {
    const char *pattern;
    FileKind kind;
} beginnings[] = {
    {RESULT_START "[^\n]*\n.", FILE_RESULTS},
    {RESULT_START, FILE_ONE_RESULT},
    {"^\\{[[:space:]]*\"version\": ?[0-9]+,[[:space:]]*\"options\":", FILE_RUN_RECORD},
    {"^\x89LSW", FILE_PACK},
    {"^; From [^\n]*\n\\{:process ", FILE_MINIMAL},
    {"^[[:space:]]*<", FILE_OTHER},                        /* a page or a report */
    {"^(\xef\xbb\xbf)?[[:space:]]*[[{(;#]", FILE_HISTORY}, /* EDN or JSON */
    {"^[\r\n]*[^\n]*[,;\t][^\n]*[,;\t]", FILE_HISTORY},    /* a table */
    {":invoke|:process|jepsen\\.", FILE_HISTORY},          /* a log */
    {"[\x01-\x08\x0e-\x1a\x1c-\x1f]", FILE_HISTORY},       /* a store, an archive or compressed */
};

static bool matches(const char *pattern, const char *text) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

static bool has_run_record(const char *path) {
    char record[PATH_MAX];
    snprintf(record, sizeof record, "%s" RUN_RECORD_SUFFIX, path);
    return access(record, F_OK) == 0;
}

/* Reads the file's first bytes as a string, in which a NUL becomes another control character. */
static size_t read_head(const char *path, char *head) {
    FILE *file = fopen(path, "rbe");
    size_t length = file ? fread(head, 1, HEAD_BYTES, file) : 0;
    if (file)
        fclose(file);
    for (char *nul = head; (nul = memchr(nul, '\0', length - (size_t)(nul - head)));)
        *nul = '\x01';
    head[length] = '\0';
    return length;
}

FileKind file_kind(const char *path) {
    static const char result_start[] = "{\"history\":\"";
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return FILE_OTHER;
    char head[HEAD_BYTES + 1];
    size_t length = read_head(path, head);
    /* A shard may be empty, and a run may have been killed within its first line. */
    if (!strchr(head, '\n') && strncmp(head, result_start, MIN(length, strlen(result_start))) == 0 &&
        has_run_record(path))
        return FILE_ONE_RESULT;
    for (size_t i = 0; i < LENGTH(beginnings); i++) {
        if (!matches(beginnings[i].pattern, head))
            continue;
        bool is_damaged_record = beginnings[i].kind == FILE_HISTORY && ends_with(path, RUN_RECORD_SUFFIX) &&
                                 !matches("invoke|call", head);
        return is_damaged_record ? FILE_RUN_RECORD : beginnings[i].kind;
    }
    return length < (size_t)MIN(status.st_size, HEAD_BYTES) ? FILE_HISTORY
                                                            : FILE_OTHER; /* it cannot be read */
}

/* In any order. A history's records may have the first two as well. */
static bool has_fields_of_result(const json_t *line) {
    return json_is_string(json_object_get(line, "history")) &&
           json_is_string(json_object_get(line, "verdict")) &&
           (json_is_integer(json_object_get(line, "operations")) ||
            json_is_string(json_object_get(json_object_get(line, "error"), "message")));
}

bool is_result_file(const char *path) {
    struct stat status;
    char head[HEAD_BYTES + 1];
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    if (read_head(path, head) && !strstr(head, "\"verdict\"") && !has_run_record(path))
        return false;
    json_t *first = json_loads(head, JSON_DISABLE_EOF_CHECK, NULL);
    if (!first) { /* it is torn, or longer than the head */
        FileKind kind = file_kind(path);
        return kind == FILE_RESULTS || kind == FILE_ONE_RESULT;
    }
    bool is_result = has_fields_of_result(first);
    json_decref(first);
    return is_result;
}

const char *file_kind_words(FileKind kind) {
    switch (kind) {
    case FILE_RESULTS:
    case FILE_ONE_RESULT:
        return "is a result file";
    case FILE_RUN_RECORD:
        return "is a run record";
    case FILE_PACK:
        return "is a pack";
    default:
        return "looks like a history";
    }
}
