/* The usual accident is a pattern straight after an option, as in `summary --html shard-*.jsonl`. The first
 * match then becomes the output, and is no longer among the inputs. So an output is judged by what its file
 * holds, as well as by the other paths. */
#include "cli/outputs.h"

#include "cli/file_kind.h"
#include "cli/files.h"
#include "cli/run_record.h"
#include "cli/terminal.h"
#include "cli/whole_file.h"

#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* Puts the reason in `why`, and has the value false. */
#define REFUSE(why, ...) (text_format((why), __VA_ARGS__), failure())

static bool is_output(const Arguments *arguments, OptionId id) {
    return option_table[id].is_output_file && arguments->values[id];
}

/* The kind of file that the same option of the same command writes. */
static bool is_own_kind(const Arguments *arguments, OptionId id, FileKind kind) {
    if (id == OPTION_DESTINATION)
        return kind == FILE_PACK ||
               (arguments->command == FOR_GENERATE && (kind == FILE_HISTORY || kind == FILE_MINIMAL));
    if (id == OPTION_OUTPUT)
        return kind == FILE_ONE_RESULT || (kind == FILE_RESULTS && arguments->command != FOR_EXPLAIN);
    return id == OPTION_MINIMAL && kind == FILE_MINIMAL;
}

static bool holds_nothing_to_keep(const Arguments *arguments, OptionId id, Text *why) {
    const char *output = arguments->values[id];
    FileKind kind = file_kind(output);
    bool writes_edn = id == OPTION_MINIMAL || id == OPTION_DESTINATION;
    if (kind == FILE_OTHER && !writes_edn && (ends_with(output, ".edn") || ends_with(output, ".jepsen")) &&
        access(output, F_OK) == 0)
        kind = FILE_HISTORY;
    if (kind == FILE_OTHER || is_own_kind(arguments, id, kind))
        return true;
    return REFUSE(why, "--%s would overwrite %s, which %s; name another file, or remove it first",
                  option_table[id].name, output, file_kind_words(kind));
}

static bool is_no_input(const Arguments *arguments, OptionId id, Text *why) {
    const char *name = option_table[id].name, *output = arguments->values[id];
    static const OptionId inputs[] = {OPTION_FILES_FROM, OPTION_MODEL};
    if (access(output, F_OK) != 0)
        return true;
    for (size_t i = 0; i < arguments->paths.count; i++) {
        const char *path = arguments->paths.items[i];
        if (same_file(output, strcmp(path, "-") == 0 ? "/dev/stdin" : path))
            return REFUSE(why, "--%s would overwrite the input %s", name, output);
    }
    for (size_t i = 0; i < LENGTH(inputs); i++)
        if (arguments->values[inputs[i]] && same_file(output, arguments->values[inputs[i]]))
            return REFUSE(why, "--%s and --%s both name %s", option_table[inputs[i]].name, name, output);
    return true;
}

/* Neither need exist yet. */
static bool same_destination(const char *path, const char *other) {
    char a[PATH_MAX], b[PATH_MAX];
    return strcmp(path, other) == 0 ||
           (!is_stream(path) && (same_file(path, other) ||
                                 (resolve_path(path, a) && resolve_path(other, b) && strcmp(a, b) == 0)));
}

static bool is_no_other_output(const Arguments *arguments, OptionId id, const char *output, Text *why) {
    const char *name = option_table[id].name;
    for (OptionId other = 0; other < OPTION_COUNT; other++)
        if (other != id && is_output(arguments, other) && same_destination(output, arguments->values[other]))
            return REFUSE(why, "--%s and --%s both name %s", name, option_table[other].name, output);
    if (is_stream(output) || !(same_file(output, "/dev/stdout") || same_file(output, "/dev/stderr")))
        return true;
    return REFUSE(why, "--%s takes a file of its own, and what is printed also goes to %s", name, output);
}

/* --output also writes the run record, by way of its draft. */
static bool record_is_safe(const Arguments *arguments, Text *why) {
    static const char *const suffixes[] = {RUN_RECORD_SUFFIX, RUN_RECORD_DRAFT_SUFFIX};
    for (size_t i = 0; i < LENGTH(suffixes); i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s", arguments->values[OPTION_OUTPUT], suffixes[i]);
        if (!is_no_other_output(arguments, OPTION_OUTPUT, path, why))
            return false;
        FileKind kind = file_kind(path);
        if (kind != FILE_OTHER && kind != FILE_RUN_RECORD)
            return REFUSE(why, "--output would write its run record over %s, which %s", path,
                          file_kind_words(kind));
    }
    return true;
}

static bool is_within(const char *real_path, const char *folder) {
    char real_folder[PATH_MAX];
    if (!is_folder(folder) || !realpath(folder, real_folder))
        return false;
    size_t length = strlen(real_folder);
    return strncmp(real_path, real_folder, length) == 0 && (!real_path[length] || real_path[length] == '/');
}

static bool results_stay_out_of_input(const Arguments *arguments, Text *why) {
    const char *results = arguments->values[OPTION_OUTPUT];
    if (!(ends_with(results, "json") || ends_with(results, ".jsonl")))
        return true;
    char copy[PATH_MAX], folder[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", results);
    if (!realpath(dirname(copy), folder))
        return true; /* opening it will say why */
    for (size_t i = 0; i < arguments->paths.count; i++)
        if (is_within(folder, arguments->paths.items[i]))
            return REFUSE(why, "%s is inside %s, and would be read as a history; write it elsewhere", results,
                          arguments->paths.items[i]);
    return true;
}

static bool output_is_safe(const Arguments *arguments, OptionId id, Text *why) {
    const char *output = arguments->values[id];
    /* A report is added to the end of a stream, but the other outputs replace the file behind one. */
    bool replaces =
        id == OPTION_OUTPUT || id == OPTION_DESTINATION ? strcmp(output, "-") != 0 : !is_stream(output);
    return is_no_input(arguments, id, why) && is_no_other_output(arguments, id, output, why) &&
           (!replaces || holds_nothing_to_keep(arguments, id, why)) &&
           (id != OPTION_OUTPUT ||
            (record_is_safe(arguments, why) && results_stay_out_of_input(arguments, why)));
}

bool outputs_are_safe(const Arguments *arguments) {
    Text why = {0};
    bool safe = true;
    for (OptionId id = 0; safe && id < OPTION_COUNT; id++)
        safe = !is_output(arguments, id) || output_is_safe(arguments, id, &why) ||
               complain("%s", text_string(&why));
    text_free(&why);
    return safe;
}

void remove_earlier_reports(const Arguments *arguments) {
    static const OptionId reports[] = {OPTION_JUNIT, OPTION_HTML, OPTION_MINIMAL};
    Text why = {0};
    for (size_t i = 0; i < LENGTH(reports); i++)
        if (arguments->values[reports[i]] && output_is_safe(arguments, reports[i], &why))
            whole_file_remove(arguments->values[reports[i]]);
    text_free(&why);
}
