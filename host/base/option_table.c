#include "base/option_table.h"

#include "base/array.h"
#include "base/cgroup.h"
#include "base/clock.h"
#include "base/field_list.h"
#include "base/text.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#define MOST_JOBS 1024

/* ---- Choices ---- */

#define CHOICES(words)                                                                                       \
    { words, LENGTH(words) }
#define WORD_OF(constant, word) [constant] = word,
#define NAME_OF(constant, name, format) [constant] = name,

static const char *const conditions[] = {CONDITION_LIST(WORD_OF)};
static const char *const tunes[] = {TUNE_LIST(WORD_OF)};
static const char *const format_names[] = {[FORMAT_AUTO] = "auto", FORMAT_LIST(NAME_OF)};
static const char *const key_forms[] = {
    [KEYS_AUTO] = "auto", [KEYS_NONE] = "none", [KEYS_TUPLE] = "tuple", [KEYS_FIELD] = "field"};
static const char *const devices[] = {
    [DEVICE_AUTO] = "auto", [DEVICE_GPU] = "gpu", [DEVICE_CPU] = "cpu", [DEVICE_HOST] = "host"};
static const char *const nil_reads[] = {[false] = "any", [true] = "exact"};
static const char *const failed_cas[] = {[false] = "ignore", [true] = "observe"};
static const char *const booleans[] = {[false] = "false", [true] = "true"};
static const char *const never[] = {"never"};

const char *condition_name(Condition condition) {
    assert(condition < CONDITION_OF_MODEL);
    return conditions[condition];
}

static bool find_choice(Choices choices, const char *text, size_t length, size_t *index) {
    for (*index = 0; *index < choices.count; ++*index) {
        const char *word = choices.words[*index];
        if (word && strlen(word) == length && memcmp(word, text, length) == 0)
            return true;
    }
    return false;
}

static void choose_condition(Options *options, size_t index) { options->condition = (Condition)index; }
static void choose_keys(Options *options, size_t index) { options->keys = (Keys)index; }
static void choose_nil_reads(Options *options, size_t index) { options->exact_nil_reads = index; }
static void choose_failed_cas(Options *options, size_t index) { options->observe_failed_cas = index; }
static void choose_format(Options *options, size_t index) { options->format = (FormatId)index; }
static void choose_device(Options *options, size_t index) { options->device = (DeviceChoice)index; }
static void choose_merge(Options *options, size_t index) { options->merge = index; }
static void choose_verify(Options *options, size_t index) { options->verify = index; }
static void choose_trace(Options *options, size_t index) { options->trace = index; }
static void choose_kinds(Options *options, size_t index) { options->kinds = index; }
static void choose_page(Options *options, size_t index) { options->page = index; }
static void choose_json(Options *options, size_t index) { options->json = index; }

static void choose_omit_none(Options *options, size_t index) {
    (void)index;
    options->omit_valid_from = UINT64_MAX;
}

/* ---- Parsers ---- */

/* Reads a number that ends at the character `end`, and returns the text after that, or NULL. */
static const char *read_count(const char *text, char end, uint32_t *count) {
    char *rest;
    errno = 0;
    unsigned long number = strtoul(text, &rest, 10);
    if (!isdigit((unsigned char)*text) || *rest != end || errno || number > UINT32_MAX)
        return NULL;
    *count = (uint32_t)number;
    return rest + 1;
}

static bool replace(char **field, const char *text) {
    char *copy = strdup(text);
    if (copy) {
        free(*field);
        *field = copy;
    }
    return copy != NULL;
}

static bool set_model(Options *options, const char *text) { return replace(&options->model, text); }
static bool set_initial(Options *options, const char *text) { return replace(&options->initial, text); }

static bool read_count_or_all(const char *text, uint32_t *count) {
    bool is_all = strcmp(text, "all") == 0;
    if (is_all)
        *count = UINT32_MAX;
    return is_all || read_count(text, '\0', count);
}

static bool set_sentences(Options *options, const char *text) {
    return read_count_or_all(text, &options->sentences);
}
static bool set_hints(Options *options, const char *text) { return read_count_or_all(text, &options->hints); }

#define WORD_IN_LIST(constant, word) word,
#define WORD_IN_TEXT(constant, word) " " word

static bool add_fields(Options *options, const char *text) {
    static const char *const names[] = {FIELD_LIST(WORD_IN_LIST)};
    const char *line = text;
    do {
        size_t length = strcspn(line, "\n"), name_length = strcspn(line, "="), index;
        if (name_length + 1 >= length || !find_choice((Choices)CHOICES(names), line, name_length, &index))
            return false;
        line += length;
    } while (*line++);
    char *all;
    if (asprintf(&all, "%s%s\n", options->fields ? options->fields : "", text) < 0)
        return false;
    free(options->fields);
    options->fields = all;
    return true;
}

static bool set_omit_valid(Options *options, const char *text) {
    uint32_t count;
    if (!read_count(text, '\0', &count))
        return false;
    options->omit_valid_from = count;
    return true;
}

static bool set_device_index(Options *options, const char *text) {
    if (!read_count(text, '\0', &options->device_index))
        return false;
    options->device = DEVICE_BY_INDEX;
    return true;
}

static bool set_timeout(Options *options, const char *text) {
    char *rest;
    double seconds = strtod(text, &rest);
    if (rest == text || *rest || !isfinite(seconds) || seconds < 0)
        return false;
    options->timeout = seconds;
    return true;
}

static bool set_memory(Options *options, const char *text) {
    static const char units[] = "KMGT";
    char *rest;
    double bytes = strtod(text, &rest);
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    if (unit)
        bytes = ldexp(bytes, 10 * (int)(unit - units + 1));
    const char *suffix = unit ? rest + 1 : rest;
    if ((*suffix && strcasecmp(suffix, "B") != 0 && strcasecmp(suffix, "iB") != 0) ||
        !(bytes >= 0x1p20 && bytes <= 0x1p60))
        return false;
    options->memory = (uint64_t)bytes;
    return true;
}

static bool set_jobs(Options *options, const char *text) {
    uint32_t jobs;
    if (!read_count(text, '\0', &jobs) || jobs < 1 || jobs > MOST_JOBS)
        return false;
    options->jobs = jobs;
    return true;
}

static bool set_shard(Options *options, const char *text) {
    uint32_t shard, count;
    const char *rest = read_count(text, '/', &shard);
    if (!rest || !read_count(rest, '\0', &count) || shard >= count)
        return false;
    options->shard = shard;
    options->shard_count = count;
    return true;
}

static bool set_tuning(Options *options, const char *text) {
    uint32_t tuning = 0;
    while (*text) {
        size_t length = strcspn(text, ",");
        size_t tune;
        if (!find_choice((Choices)CHOICES(tunes), text, length, &tune))
            return false;
        tuning |= 1U << tune;
        text += length + (text[length] == ',');
    }
    options->tuning = tuning;
    return true;
}

/* ---- Defaults that are not one text ---- */

static void use_models_condition(Options *options) { options->condition = CONDITION_OF_MODEL; }

/* Reading them takes longer than checking a small history does, so they are read at most once a second. */
static CgroupLimits recent_limits(void) {
    static _Thread_local CgroupLimits limits;
    static _Thread_local double fresh_until;
    if (clock_seconds() >= fresh_until) {
        limits = cgroup_limits("");
        fresh_until = clock_seconds() + 1;
    }
    return limits;
}

static void use_half_of_memory(Options *options) {
    uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t allowed = recent_limits().memory;
    options->memory = MIN(installed, allowed) / 2;
}

static void use_all_cores(Options *options) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t quota = recent_limits().cores;
    options->jobs = (uint32_t)MIN((uint64_t)MIN(MAX(count, 1), MOST_JOBS), quota);
}

/* ---- The table ---- */

enum {
    BATCHES = FOR_CHECK | FOR_TRIAGE,
    CHECKING = BATCHES | FOR_EXPLAIN | FOR_BENCH,
    READING = CHECKING | FOR_PACK,
    REPORTING = BATCHES | FOR_EXPLAIN | FOR_SUMMARY,
    GENERATING = FOR_GENERATE | FOR_BENCH
};

/* A row starts with the name, the placeholder and the help. */
/* clang-format off */
const Option option_table[OPTION_COUNT] = {
    [OPTION_MODEL] = {"model", "MODEL", "a name from `linsweep models`, auto, or a .cl file",
        .commands = CHECKING | GENERATING, .use = USE_RESULTS, .letter = 'm', .default_value = "cas-register",
        .parse = set_model, .expects = "a model's name or file"},
    [OPTION_CONDITION] = {"condition", "NAME", NULL,
        .commands = CHECKING, .use = USE_RESULTS, .default_note = "the model's own",
        .set_default = use_models_condition, .choices = CHOICES(conditions), .choose = choose_condition},
    [OPTION_INITIAL] = {"initial", "EDN", "the state that objects start in",
        .commands = CHECKING, .use = USE_RESULTS, .default_note = "the model's own",
        .parse = set_initial, .expects = "an EDN value"},
    [OPTION_KEYS] = {"keys", "FORM", "auto, none, tuple ([key value]) or field (:key)",
        .commands = CHECKING, .use = USE_RESULTS, .default_value = "auto",
        .choices = CHOICES(key_forms), .choose = choose_keys},
    [OPTION_NIL_READS] = {"nil-reads", "RULE", "any (a read of nil matches every state) or exact",
        .commands = CHECKING, .use = USE_RESULTS, .default_value = "any",
        .choices = CHOICES(nil_reads), .choose = choose_nil_reads},
    [OPTION_FAILED_CAS] = {"failed-cas", "RULE", "ignore, or observe (the value differed)",
        .commands = CHECKING, .use = USE_RESULTS, .default_value = "ignore",
        .choices = CHOICES(failed_cas), .choose = choose_failed_cas},
    [OPTION_FORMAT] = {"format", "FORMAT", NULL,
        .commands = READING, .use = USE_RESULTS, .letter = 'f', .default_value = "auto",
        .choices = CHOICES(format_names), .choose = choose_format},
    [OPTION_FIELD] = {"field", "NAME=PATH", "where JSON or CSV has a field, such as f=Input.Op",
        .commands = READING, .use = USE_RESULTS, .adds_up = true, .parse = add_fields,
        .expects = "NAME=PATH, where NAME is one of:" FIELD_LIST(WORD_IN_TEXT)},
    [OPTION_MERGE] = {"merge", NULL, "take all paths as one history, ordered by their times",
        .commands = BATCHES | FOR_EXPLAIN, .use = USE_RESULTS,
        .choices = CHOICES(booleans), .choose = choose_merge},
    [OPTION_FILES_FROM] = {"files-from", "FILE", "more paths, one to a line; - is standard input",
        .commands = BATCHES | FOR_PACK | FOR_SUMMARY | FOR_BENCH},
    [OPTION_SHARD] = {"shard", "I/N", "take only share I of N, counting from 0",
        .commands = BATCHES | FOR_PACK, .use = USE_LIBRARY, .default_value = "0/1",
        .parse = set_shard, .expects = "I/N, with I from 0 to N-1"},
    [OPTION_FOLLOW] = {"follow", NULL, "check one history while it is being written", .commands = FOR_CHECK},
    [OPTION_DEVICE] = {"device", "DEVICE", "auto, gpu, cpu, host, or an index from `devices`",
        .commands = CHECKING, .use = USE_LIBRARY, .default_value = "auto",
        .choices = CHOICES(devices), .choose = choose_device,
        .parse = set_device_index, .expects = "or a device's index"},
    [OPTION_TIMEOUT] = {"timeout", "SECONDS", "of search per object; 0 is none",
        .commands = CHECKING, .use = USE_RESULTS, .default_value = TEXT_OF(DEFAULT_TIMEOUT),
        .parse = set_timeout, .expects = "a number of seconds, or 0 for none"},
    [OPTION_MEMORY] = {"memory", "SIZE", "a cap such as 512M or 8G",
        .commands = READING, .use = USE_RESULTS, .default_note = "half of what there is",
        .set_default = use_half_of_memory,
        .parse = set_memory, .expects = "a size of at least 1M, such as 512M or 8G"},
    [OPTION_JOBS] = {"jobs", "N", "host threads",
        .commands = READING, .use = USE_LIBRARY, .letter = 'j', .default_note = "all",
        .set_default = use_all_cores, .parse = set_jobs, .expects = "a number from 1 to " TEXT_OF(MOST_JOBS)},
    [OPTION_VERIFY] = {"verify", NULL, "confirm each verdict by other means",
        .commands = CHECKING, .use = USE_RESULTS, .choices = CHOICES(booleans), .choose = choose_verify},
    [OPTION_TRACE] = {"trace", NULL, "try every step of a .cl model, and list them on standard error",
        .commands = BATCHES, .use = USE_RESULTS, .choices = CHOICES(booleans), .choose = choose_trace},
    [OPTION_TUNE] = {"tune", "LIST", "switch off rules of the search, to test or measure",
        .commands = CHECKING, .use = USE_LIBRARY,
        .choices = CHOICES(tunes), .parse = set_tuning, .expects = "or several with commas"},

    /* Synthetic histories. */
    [OPTION_HISTORIES] = {"histories", "N", "how many",
        .commands = GENERATING, .default_note = "1000; for bench, 100000"},
    [OPTION_OPERATIONS] = {"operations", "N", "in each history",
        .commands = GENERATING, .default_value = "100"},
    [OPTION_CLIENTS] = {"clients", "N", "at work at once", .commands = GENERATING, .default_value = "5"},
    [OPTION_CRASH_RATE] = {"crash-rate", "SHARE", "of operations that crash, from 0 to 1",
        .commands = GENERATING, .default_value = "0"},
    [OPTION_BUG_RATE] = {"bug-rate", "SHARE", "of histories with a bug, from 0 to 1",
        .commands = GENERATING, .default_value = "0"},
    [OPTION_PLANT] = {"plant", "KINDS", "bugs that overlap cannot excuse: any, or kinds such as stale-read",
        .commands = GENERATING, .default_note = "one false result"},
    [OPTION_SEED] = {"seed", "N", "the same seed gives the same histories",
        .commands = GENERATING, .default_value = "1"},

    /* The program's output. */
    [OPTION_KEY] = {"key", "EDN", "the object to explain", .commands = FOR_EXPLAIN},
    [OPTION_EXPLAIN] = {"explain", "N|all", "give so many failures a kind and a sentence, in every output",
        .commands = FOR_CHECK},
    [OPTION_FAIL_FAST] = {"fail-fast", NULL, "stop at the first invalid history", .commands = BATCHES},
    [OPTION_JSON] = {"json", NULL, "JSON Lines in place of text",
        .commands = REPORTING | FOR_BENCH | FOR_LISTS},
    [OPTION_VERBOSE] = {"verbose", NULL, "list every history and every warning, or every planted bug",
        .commands = BATCHES | FOR_SUMMARY | FOR_GENERATE, .letter = 'v'},
    [OPTION_STRICT] = {"strict", NULL, "exit with status 3 if there is a warning", .commands = REPORTING},
    [OPTION_OUTPUT] = {"output", "FILE", "also write the JSON Lines there",
        .commands = BATCHES | FOR_EXPLAIN, .letter = 'o', .is_output_file = true},
    [OPTION_DESTINATION] = {"output", "FILE", "the file to write; a pack if it ends in .lsw",
        .commands = FOR_PACK | FOR_GENERATE, .letter = 'o', .is_output_file = true},
    [OPTION_RESUME] = {"resume", NULL, "skip what the output file already has", .commands = BATCHES},
    [OPTION_JUNIT] = {"junit", "FILE", "write a JUnit XML report",
        .commands = REPORTING, .is_output_file = true},
    [OPTION_HTML] = {"html", "FILE", "write one self-contained page",
        .commands = FOR_EXPLAIN | FOR_SUMMARY | FOR_TRIAGE, .is_output_file = true},
    [OPTION_MINIMAL] = {"minimal", "FILE", "write the shrunk history, as EDN",
        .commands = FOR_EXPLAIN, .is_output_file = true},
    [OPTION_STATS] = {"stats", NULL, "show where the time went, on standard error",
        .commands = BATCHES | FOR_EXPLAIN},
    [OPTION_ALGORITHM] = {"algorithm", "NAME", "Knossos's option; it has no effect",
        .commands = BATCHES, .letter = 'a'},
    [OPTION_HELP] = {"help", NULL, "show this", .commands = FOR_ALL, .letter = 'h'},

    /* Only in the library, where include/linsweep.h describes them. */
    [OPTION_SENTENCES] = {"sentences", .use = USE_LIBRARY, .default_value = "0",
        .parse = set_sentences, .expects = "a count, or all"},
    [OPTION_HINTS] = {"hints", .use = USE_LIBRARY, .default_value = "all",
        .parse = set_hints, .expects = "a count, or all"},
    [OPTION_KINDS] = {"kinds", .use = USE_LIBRARY, .default_value = "false",
        .choices = CHOICES(booleans), .choose = choose_kinds},
    [OPTION_PAGE] = {"page", .use = USE_LIBRARY, .default_value = "true",
        .choices = CHOICES(booleans), .choose = choose_page},
    [OPTION_RESULT_JSON] = {"json", .use = USE_LIBRARY, .default_value = "false",
        .choices = CHOICES(booleans), .choose = choose_json},
    [OPTION_OMIT_VALID] = {"omit-valid", .use = USE_LIBRARY, .default_value = "never",
        .choices = CHOICES(never), .choose = choose_omit_none,
        .parse = set_omit_valid, .expects = "or a count"},
};
/* clang-format on */

bool option_set(const Option *option, Options *options, const char *text) {
    assert(option->use != USE_PROGRAM && (option->choose || option->parse));
    size_t index;
    if (!option->choose || !find_choice(option->choices, text, strlen(text), &index))
        return option->parse && option->parse(options, text);
    option->choose(options, index);
    return true;
}
