#include "cli/run_record.h"

#include "base/escape.h"
#include "cli/files.h"
#include "cli/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { RECORD_VERSION = 1, MOST_PATHS = 1000 };
/* A batch takes no longer for each history than this, since one that does is taken out of it. */
static const double LONGEST_AVERAGE_SECONDS = 0.2;

static json_t *digest_text(uint64_t digest) { return json_sprintf("%016" PRIx64, digest); }

static bool describe_options(json_t *options, const Arguments *arguments) {
    Text text = {0};
    bool described = true;
    for (OptionId id = 0; described && id < OPTION_COUNT; id++) {
        const char *value = argument(arguments, id);
        if (option_table[id].use != USE_RESULTS || !value)
            continue;
        text_clear(&text);
        escape_add(&text, ESCAPE_TERMINAL, value);
        /* A user's model may be edited under the same name, so its files are hashed too. */
        if (id == OPTION_MODEL && access(value, F_OK) == 0 && ends_with(value, ".cl")) {
            uint64_t digest;
            linsweep_error error;
            described = succeeded(linsweep_model_digest(value, &digest, &error), &error);
            text_format(&text, " %016" PRIx64, digest);
        }
        if (text.failed ||
            json_object_set_new(options, option_table[id].name, json_string(text_string(&text))))
            described = complain_of_memory();
    }
    text_free(&text);
    return described;
}

/* NULL if they are too many, or one is not UTF-8. */
static json_t *list_paths(const Arguments *arguments) {
    json_t *list = arguments->paths.count <= MOST_PATHS ? json_array() : NULL;
    for (size_t i = 0; list && i < arguments->paths.count; i++)
        if (json_array_append_new(list, json_string(arguments->paths.items[i]))) {
            json_decref(list);
            list = NULL;
        }
    return list;
}

bool run_record_describe(RunRecord *record, const Arguments *arguments) {
    uint64_t inputs = 0, modified = 0;
    for (size_t i = 0; i < arguments->paths.count; i++) {
        const char *path = arguments->paths.items[i];
        struct stat status;
        bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
        inputs = XXH3_64bits_withSeed(path, strlen(path), inputs + (is_file ? (uint64_t)status.st_size : 0));
        if (is_file)
            modified = XXH3_64bits_withSeed(&status.st_mtim, sizeof status.st_mtim, modified);
    }
    *record = (RunRecord){
        .options = json_object(), .inputs = digest_text(inputs), .modified = digest_text(modified)};
    char directory[PATH_MAX], *slash;
    record->directory = json_string(getcwd(directory, sizeof directory));
    record->paths = list_paths(arguments);
    record->shard = strtoll(argument(arguments, OPTION_SHARD), &slash, 10);
    record->shards = strtoll(slash + 1, NULL, 10);
    return describe_options(record->options, arguments);
}

bool run_record_load(RunRecord *record, const char *results) {
    *record = (RunRecord){0};
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s" RUN_RECORD_SUFFIX, results);
    if (access(path, F_OK) != 0)
        return true;
    json_error_t error;
    json_t *json = json_load_file(path, 0, &error);
    bool loaded = false;
    if (json_integer_value(json_object_get(json, "version")) > RECORD_VERSION)
        inform("%s was written by a newer linsweep", path);
    else if (!json ||
             json_unpack_ex(json, &error, 0, "{s:O,s:O,s:O,s:O,s:I,s:I,s:I,s:b,s?b,s?O,s?O}", "options",
                            &record->options, "inputs", &record->inputs, "modified", &record->modified,
                            "slowest", &record->slowest, "shard", &record->shard, "shards", &record->shards,
                            "histories", &record->histories, "finished", &record->finished, "own_times",
                            &record->has_own_times, "directory", &record->directory, "paths", &record->paths))
        inform("%s is damaged: %s", path, error.text);
    else if (record->shard < 0 || record->shard >= record->shards)
        inform("%s is damaged: its share is out of range", path);
    else
        loaded = true;
    json_decref(json);
    return loaded;
}

static json_t *list_slowest(const Totals *totals) {
    json_t *list = json_array();
    for (const SlowHistory *slow = totals->slowest;
         slow < totals->slowest + SLOWEST_KEPT && slow->seconds > 0; slow++)
        json_array_append_new(
            list, json_pack("{s:s,s:f}", "history", text_string(&slow->history), "seconds", slow->seconds));
    return list;
}

bool run_record_save(const RunRecord *record, const char *results, const Totals *totals) {
    char path[PATH_MAX], draft[PATH_MAX];
    snprintf(path, sizeof path, "%s" RUN_RECORD_SUFFIX, results);
    snprintf(draft, sizeof draft, "%s" RUN_RECORD_DRAFT_SUFFIX, results);
    json_t *json =
        json_pack("{s:i,s:O,s:O,s:O,s:I,s:I,s:b,s:I,s:o,s:b,s:O*,s:O*}", "version", RECORD_VERSION, "options",
                  record->options, "inputs", record->inputs, "modified", record->modified, "shard",
                  record->shard, "shards", record->shards, "finished", record->finished, "histories",
                  (json_int_t)totals->histories, "slowest", list_slowest(totals), "own_times", true,
                  "directory", record->directory, "paths", record->paths);
    if (!json)
        return complain_of_memory();
    bool saved =
        json_dump_file(json, draft, JSON_INDENT(1) | JSON_REAL_PRECISION(6)) == 0 && rename(draft, path) == 0;
    if (!saved) {
        inform("cannot write %s: %s", path, strerror(errno));
        unlink(draft);
    }
    json_decref(json);
    return saved;
}

void run_record_free(RunRecord *record) {
    json_decref(record->options);
    json_decref(record->inputs);
    json_decref(record->modified);
    json_decref(record->slowest);
    json_decref(record->directory);
    json_decref(record->paths);
}

void run_record_add_slowest(const RunRecord *record, Totals *totals) {
    for (size_t i = 0; i < json_array_size(record->slowest); i++) {
        const char *history;
        double seconds;
        if (json_unpack(json_array_get(record->slowest, i), "{s:s,s:F}", "history", &history, "seconds",
                        &seconds) == 0 &&
            (record->has_own_times || seconds > LONGEST_AVERAGE_SECONDS))
            totals_note_time(totals, history, seconds);
    }
}

const char *run_record_changed_option(const RunRecord *record, const RunRecord *other) {
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const char *name = option_table[id].name;
        json_t *mine = json_object_get(record->options, name),
               *theirs = json_object_get(other->options, name);
        if (id != OPTION_TIMEOUT && id != OPTION_MEMORY && (mine || theirs) && !json_equal(mine, theirs))
            return name;
    }
    return NULL;
}

static void apply_option(const RunRecord *record, OptionId id, Options *options) {
    const char *value = json_string_value(json_object_get(record->options, option_table[id].name));
    if (value)
        option_set(&option_table[id], options, value);
}

RunLimits run_record_limits(const RunRecord *record) {
    Options options = {.timeout = DEFAULT_TIMEOUT};
    option_table[OPTION_MEMORY].set_default(&options);
    apply_option(record, OPTION_TIMEOUT, &options);
    apply_option(record, OPTION_MEMORY, &options);
    return (RunLimits){options.timeout > 0 ? options.timeout : INFINITY, options.memory};
}
