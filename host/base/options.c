/* Options from text: one table of names, one small parser each. */
#include "base/options.h"

#include "base/array.h"
#include "base/status.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

enum { MOST_JOBS = 1024 };

static const char *const conditions[] = {"linearizable", "substep",    "interval",     "set",
                                         "quiescent",    "sequential", "serializable", NULL};
static const char *const keyings[] = {"auto", "none", "tuple", "field", NULL};
static const char *const nil_reads[] = {"any", "exact", NULL};
static const char *const failed_cas[] = {"ignore", "observe", NULL};
static const char *const formats[] = {"auto", "edn", "json", "log", "jepsen", NULL};
static const char *const devices[] = {"auto", "gpu", "cpu", "host", NULL};
static const char *const booleans[] = {"false", "true", NULL};
static const char *const never[] = {"never", NULL};
static const char *const tunes[TUNE_COUNT + 1] = {
    "no-dominance", "no-eager",      "no-hiding",  "no-twins",  "no-wanted",    "no-unobserved",
    "no-monitors",  "no-dense",      "no-bitmap",  "no-list",   "no-narrow",    "no-loose",
    "no-relaxed",   "no-refinement", "no-windows", "no-pieces", "no-shortcuts", "tiny",
    "lane",         "group",         "wide",       NULL};

const char *linsweep_version(void) { return LINSWEEP_VERSION; }

const char *condition_name(Condition condition) { return conditions[condition]; }

static int find_word(const char *const *words, const char *text, size_t length) {
    for (int i = 0; words[i]; i++)
        if (strlen(words[i]) == length && memcmp(words[i], text, length) == 0)
            return i;
    return -1;
}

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
static bool set_sentences(Options *options, const char *text) {
    return read_count(text, '\0', &options->sentences);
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
        int tune = find_word(tunes, text, length);
        if (tune < 0)
            return false;
        tuning |= 1U << tune;
        text += length + (text[length] == ',');
    }
    options->tuning = tuning;
    return true;
}

static void choose_condition(Options *options, int word) { options->condition = (Condition)word; }
static void choose_keys(Options *options, int word) { options->keys = (Keys)word; }
static void choose_nil_reads(Options *options, int word) { options->exact_nil_reads = word; }
static void choose_failed_cas(Options *options, int word) { options->observe_failed_cas = word; }
static void choose_format(Options *options, int word) { options->format = (FormatId)word; }
static void choose_device(Options *options, int word) { options->device = (DeviceChoice)word; }
static void choose_verify(Options *options, int word) { options->verify = word; }
static void choose_json(Options *options, int word) { options->json = word; }

static void choose_omit_none(Options *options, int word) {
    (void)word;
    options->omit_valid_from = UINT64_MAX;
}

/* An option takes one of its words, or else what its parser accepts. */
typedef struct {
    const char *name;
    const char *const *words;
    void (*choose)(Options *, int word);
    bool (*parse)(Options *, const char *text);
    const char *expects;
} Option;

static const Option table[] = {
    {"model", NULL, NULL, set_model, "a model's name or file"},
    {"condition", conditions, choose_condition, NULL, NULL},
    {"initial", NULL, NULL, set_initial, "an EDN value"},
    {"keys", keyings, choose_keys, NULL, NULL},
    {"nil-reads", nil_reads, choose_nil_reads, NULL, NULL},
    {"failed-cas", failed_cas, choose_failed_cas, NULL, NULL},
    {"format", formats, choose_format, NULL, NULL},
    {"device", devices, choose_device, set_device_index, "or a device's index"},
    {"timeout", NULL, NULL, set_timeout, "a number of seconds, or 0 for none"},
    {"memory", NULL, NULL, set_memory, "a size of at least 1M, such as 512M or 8G"},
    {"jobs", NULL, NULL, set_jobs, "a number from 1 to 1024"},
    {"shard", NULL, NULL, set_shard, "I/N, with I from 0 to N-1"},
    {"verify", booleans, choose_verify, NULL, NULL},
    {"sentences", NULL, NULL, set_sentences, "a count"},
    {"json", booleans, choose_json, NULL, NULL},
    {"omit-valid", never, choose_omit_none, set_omit_valid, "or a count"},
    {"tune", tunes, NULL, set_tuning, "or several with commas"},
};

static linsweep_status refuse(const Option *option, const char *value, linsweep_error *error) {
    Text choices = {0};
    for (size_t i = 0; option->words && option->words[i]; i++)
        text_format(&choices, "%s%s", i ? ", " : "", option->words[i]);
    if (option->expects)
        text_format(&choices, "%s%s", option->words ? ", " : "", option->expects);
    error_describe(error, "--%s takes %s; not '%s'", option->name, text_string(&choices), value);
    text_free(&choices);
    return LINSWEEP_BAD_USAGE;
}

linsweep_status linsweep_options_set(Options *options, const char *name, const char *value,
                                     linsweep_error *error) {
    for (const Option *option = table; option < table + LENGTH(table); option++) {
        if (strcmp(option->name, name) != 0)
            continue;
        int word = option->choose ? find_word(option->words, value, strlen(value)) : -1;
        if (word >= 0)
            option->choose(options, word);
        else if (!option->parse || !option->parse(options, value))
            return refuse(option, value, error);
        return LINSWEEP_OK;
    }
    return FAIL(error, LINSWEEP_BAD_USAGE, "there is no option '%s'", name);
}

static uint32_t usable_cores(void) {
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)MIN(MAX(count, 1), MOST_JOBS);
}

Options *linsweep_options_new(void) {
    Options *options = malloc(sizeof *options);
    if (options)
        *options = (Options){
            .condition = CONDITION_OF_MODEL,
            .timeout = DEFAULT_TIMEOUT,
            .memory = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) / 2,
            .jobs = usable_cores(),
            .shard_count = 1,
            .omit_valid_from = UINT64_MAX,
        };
    return options;
}

Options *options_copy(const Options *options) {
    Options *copy = malloc(sizeof *copy);
    if (!copy)
        return NULL;
    *copy = *options;
    copy->model = copy->initial = NULL;
    if ((options->model && !set_model(copy, options->model)) ||
        (options->initial && !set_initial(copy, options->initial))) {
        linsweep_options_free(copy);
        return NULL;
    }
    return copy;
}

void linsweep_options_free(Options *options) {
    if (options) {
        free(options->model);
        free(options->initial);
    }
    free(options);
}
