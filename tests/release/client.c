/* A program written for the released header. It uses every function, type, field and constant of it, and
 * prints what it finds, except what depends on the machine. It runs in a copy of the fixtures. */
#include <linsweep.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define SHOW(expression) printf("%s = %lld\n", #expression, (long long)(expression))
#define REQUIRE(condition) require(condition, #condition)

static linsweep_error error;

static void require(bool holds, const char *condition) {
    if (holds)
        return;
    fprintf(stderr, "not true: %s (%s)\n", condition, error.message);
    exit(1);
}

static const char *or_none(const char *text) { return text ? text : "(none)"; }

/* ---- What a compiled program has built in ---- */

#define SHOW_NUMBERS(Type, ...)                                                                              \
    show_numbers(#Type, (const size_t[]){__VA_ARGS__}, sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t))

static void show_numbers(const char *name, const size_t *numbers, size_t count) {
    printf("%s:", name);
    for (size_t i = 0; i < count; i++)
        printf(" %zu", numbers[i]);
    putchar('\n');
}

static void show_constants(void) {
    SHOW_NUMBERS(linsweep_status, LINSWEEP_OK, LINSWEEP_BAD_USAGE, LINSWEEP_BAD_INPUT, LINSWEEP_DEVICE_FAILED,
                 LINSWEEP_NO_MEMORY, LINSWEEP_OUTPUT_FAILED, LINSWEEP_CANCELLED, LINSWEEP_INTERNAL_ERROR);
    SHOW_NUMBERS(linsweep_verdict, LINSWEEP_VALID, LINSWEEP_INVALID, LINSWEEP_UNKNOWN, LINSWEEP_ERROR);
    SHOW_NUMBERS(linsweep_settler, LINSWEEP_BY_INSPECTION, LINSWEEP_BY_MONITOR, LINSWEEP_BY_DENSE,
                 LINSWEEP_BY_LANE, LINSWEEP_BY_GROUP, LINSWEEP_BY_WIDE, LINSWEEP_SETTLER_COUNT);
    SHOW_NUMBERS(linsweep_completion, LINSWEEP_COMPLETED_OK, LINSWEEP_COMPLETED_FAIL,
                 LINSWEEP_COMPLETED_INFO);
    SHOW_NUMBERS(linsweep_rendering, LINSWEEP_AS_TEXT, LINSWEEP_AS_JSON, LINSWEEP_AS_HTML,
                 LINSWEEP_AS_MINIMAL);
    SHOW(LINSWEEP_NIL);
}

/* The caller allocates these, so they may not even grow. The sizes are those of 64-bit Linux. */
static void show_sizes(void) {
    SHOW(sizeof(linsweep_value));
    SHOW(sizeof(linsweep_error));
    SHOW(sizeof(linsweep_listener));
    SHOW(sizeof(linsweep_workload));
}

/* These fields have values that cannot be pinned, so swapping them would show nowhere else. */
static void show_offsets(void) {
    SHOW(offsetof(linsweep_result, seconds));
    SHOW(offsetof(linsweep_stats, settled));
    SHOW(offsetof(linsweep_stats, configurations));
    SHOW(offsetof(linsweep_stats, reading_seconds));
    SHOW(offsetof(linsweep_stats, encoding_seconds));
    SHOW(offsetof(linsweep_stats, transfer_seconds));
    SHOW(offsetof(linsweep_stats, kernel_seconds));
    SHOW(offsetof(linsweep_stats, startup_seconds));
    SHOW(offsetof(linsweep_stats, progress));
    SHOW(offsetof(linsweep_stats, notice));
    SHOW(offsetof(linsweep_device_info, name));
    SHOW(offsetof(linsweep_device_info, platform));
    SHOW(offsetof(linsweep_device_info, driver));
    SHOW(offsetof(linsweep_device_info, memory));
    SHOW(offsetof(linsweep_device_info, compute_units));
}

/* ---- Listening ---- */

typedef struct {
    int results_wanted; /* the run is stopped after so many; 0 for all */
    int results, progress_calls;
} Counts;

static void show_invalid(const linsweep_finding *finding) {
    printf("  invalid: key %s, event %" PRId64 ", line %" PRId64 ", %s\n", or_none(finding->key),
           finding->event, finding->line,
           finding->sentence && *finding->sentence ? "a sentence" : "no sentence");
}

/* How far the search gets is not pinned. */
static void show_unknown(const linsweep_finding *finding) {
    printf("  unknown: key %s, reason %s, %" PRIu32 " crashed\n", or_none(finding->key), finding->reason,
           finding->crashed);
    REQUIRE(finding->open > 0);
}

static void show_result(const linsweep_result *result) {
    printf("%s: verdict %d, %" PRIu64 " operations, %" PRIu64 " objects\n", result->history,
           (int)result->verdict, result->operations, result->objects);
    for (size_t i = 0; i < result->invalid_count; i++)
        show_invalid(result->invalid[i]);
    for (size_t i = 0; i < result->unknown_count; i++)
        show_unknown(result->unknown[i]);
    for (size_t i = 0; i < result->warning_count; i++)
        printf("  warning: %s\n", result->warnings[i]);
    if (result->verdict == LINSWEEP_ERROR)
        printf("  error at line %" PRId64 ": %s\n", result->error_line, result->error_message);
    REQUIRE(result->seconds >= 0);

    char json[1024];
    size_t length = linsweep_result_json(result, json, sizeof json);
    REQUIRE(length == strlen(json) && length == linsweep_result_json(result, NULL, 0));
    REQUIRE(json[0] == '{' && json[length - 1] == '\n' && strstr(json, result->history));
}

static bool on_result(void *context, const linsweep_result *result) {
    Counts *counts = context;
    show_result(result);
    return ++counts->results != counts->results_wanted;
}

static bool on_progress(void *context, const linsweep_stats *stats) {
    ((Counts *)context)->progress_calls++;
    return stats->progress == -1 || (stats->progress >= 0 && stats->progress <= 1);
}

static bool skip_the_second(void *context, uint64_t ordinal, const char *history) {
    (void)context;
    return ordinal == 1 && strcmp(history, "columns.txt") == 0;
}

/* ---- Options ---- */

static linsweep_options *new_options(void) {
    static const char *const settings[][2] = {{"model", "cas-register"}, {"condition", "linearizable"},
                                              {"keys", "auto"},          {"nil-reads", "any"},
                                              {"failed-cas", "ignore"},  {"format", "auto"},
                                              {"device", "host"},        {"timeout", "0"},
                                              {"memory", "1G"},          {"jobs", "2"},
                                              {"shard", "0/1"},          {"verify", "true"},
                                              {"tune", "no-eager"},      {"sentences", "1"}};
    linsweep_options *options = linsweep_options_new();
    REQUIRE(options != NULL);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        REQUIRE(linsweep_options_set(options, settings[i][0], settings[i][1], &error) == LINSWEEP_OK);
    return options;
}

static linsweep_status try_new_checker(const char *name, const char *value, linsweep_checker **checker) {
    linsweep_options *options = new_options();
    linsweep_status status = linsweep_options_set(options, name, value, &error);
    if (status == LINSWEEP_OK)
        status = linsweep_checker_new(options, checker, &error);
    linsweep_options_free(options);
    return status;
}

static linsweep_checker *new_checker(const char *name, const char *value) {
    linsweep_checker *checker = NULL;
    REQUIRE(try_new_checker(name, value, &checker) == LINSWEEP_OK);
    return checker;
}

static void refuse_bad_options(void) {
    linsweep_checker *checker = NULL;
    SHOW(try_new_checker("no-such-option", "1", &checker));
    REQUIRE(strstr(error.message, "no-such-option") != NULL);
    SHOW(try_new_checker("model", "no-such-model", &checker));
    SHOW(try_new_checker("device", "999", &checker));
}

/* ---- Checking ---- */

static void show_stats(linsweep_checker *checker) {
    const linsweep_stats *stats = linsweep_checker_stats(checker);
    uint64_t settled = 0;
    for (linsweep_settler settler = LINSWEEP_BY_INSPECTION; settler < LINSWEEP_SETTLER_COUNT; settler++)
        settled += stats->settled[settler];
    printf("%" PRIu64 " histories, %" PRIu64 " operations, %" PRIu64 " objects, %" PRIu64
           " settled, on %s; notice %s\n",
           stats->histories, stats->operations, stats->objects, settled, stats->device,
           or_none(stats->notice));
}

static void check_files(void) {
    static const char *const paths[] = {"valid.edn",     "columns.txt",   "invalid.edn",
                                        "malformed.edn", "histories.lsw", "too-wide.lsw"};
    linsweep_checker *checker = new_checker("initial", "nil");
    Counts counts = {0};
    linsweep_listener listener = {&counts, on_result, on_progress, skip_the_second};
    SHOW(linsweep_check_paths(checker, paths, COUNT_OF(paths), &listener, &error));
    REQUIRE(counts.progress_calls > 0);
    show_stats(checker);

    counts = (Counts){.results_wanted = 1};
    listener = (linsweep_listener){.context = &counts, .result = on_result, .progress = NULL, .skip = NULL};
    SHOW(linsweep_check_paths(checker, paths, COUNT_OF(paths), &listener, NULL));
    linsweep_cancel(checker);
    SHOW(linsweep_check_paths(checker, paths, 1, &(linsweep_listener){0}, NULL));
    linsweep_checker_free(checker);
}

static void record_operation(linsweep_batch *batch, const char *key, const char *f, linsweep_value value,
                             linsweep_completion completion) {
    REQUIRE(linsweep_invoke_on(batch, linsweep_keyword(batch, key), 0, f,
                               strcmp(f, "read") == 0 ? LINSWEEP_NIL : value) == LINSWEEP_OK);
    REQUIRE(linsweep_complete(batch, 0, completion, value) == LINSWEEP_OK);
}

/* The two sets are equal, and the two vectors are not. */
static void record_values(linsweep_batch *batch) {
    linsweep_value truth = linsweep_boolean(batch, true), number = linsweep_integer(batch, INT64_MIN),
                   text = linsweep_string(batch, "abc", 2);
    const linsweep_value items[] = {truth, number, text}, reversed[] = {text, number, truth};
    REQUIRE(linsweep_next_history(batch, "values") == LINSWEEP_OK);
    record_operation(batch, "set", "write", linsweep_set(batch, items, 3), LINSWEEP_COMPLETED_OK);
    record_operation(batch, "set", "write", truth, LINSWEEP_COMPLETED_FAIL);
    record_operation(batch, "set", "read", linsweep_set(batch, reversed, 3), LINSWEEP_COMPLETED_OK);
    record_operation(batch, "vector", "write", linsweep_vector(batch, items, 3), LINSWEEP_COMPLETED_OK);
    record_operation(batch, "vector", "read", linsweep_vector(batch, reversed, 3), LINSWEEP_COMPLETED_OK);
}

static void check_memory(void) {
    linsweep_checker *checker = new_checker("model", "register");
    linsweep_batch *batch = linsweep_batch_new();
    REQUIRE(batch != NULL);
    REQUIRE(linsweep_next_history(batch, "cleared") == LINSWEEP_OK);
    linsweep_batch_clear(batch);
    record_values(batch);

    REQUIRE(linsweep_next_history(batch, "crashed write") == LINSWEEP_OK);
    REQUIRE(linsweep_invoke(batch, 0, "write", linsweep_integer(batch, 3)) == LINSWEEP_OK);
    REQUIRE(linsweep_complete(batch, 0, LINSWEEP_COMPLETED_INFO, LINSWEEP_NIL) == LINSWEEP_OK);
    REQUIRE(linsweep_invoke(batch, 1, "read", LINSWEEP_NIL) == LINSWEEP_OK);
    REQUIRE(linsweep_complete(batch, 1, LINSWEEP_COMPLETED_OK, linsweep_integer(batch, 3)) == LINSWEEP_OK);

    REQUIRE(linsweep_next_history(batch, "unpaired") == LINSWEEP_OK);
    SHOW(linsweep_complete(batch, 0, LINSWEEP_COMPLETED_OK, LINSWEEP_NIL));

    Counts counts = {0};
    SHOW(linsweep_check_batch(checker, batch, &(linsweep_listener){.context = &counts, .result = on_result},
                              &error));
    linsweep_batch_free(batch);
    linsweep_checker_free(checker);
}

/* ---- The rest ---- */

static void explain(linsweep_checker *checker, const char *path, const char *key) {
    linsweep_explanation *explanation = NULL;
    REQUIRE(linsweep_explain(checker, path, key, &explanation, &error) == LINSWEEP_OK);
    SHOW(linsweep_explanation_result(explanation)->verdict);
    for (linsweep_rendering rendering = LINSWEEP_AS_TEXT; rendering <= LINSWEEP_AS_MINIMAL; rendering++) {
        FILE *file = tmpfile();
        REQUIRE(file != NULL);
        linsweep_status status = linsweep_explanation_write(explanation, rendering, file, &error);
        printf("rendering %d: status %d, %s\n", (int)rendering, (int)status,
               ftell(file) > 0 ? "written" : "empty");
        fclose(file);
    }
    linsweep_explanation_free(explanation);
}

static void explain_files(void) {
    linsweep_checker *checker = new_checker("initial", "nil");
    explain(checker, "valid.edn", NULL);
    explain(checker, "invalid.edn", "7");
    linsweep_explanation *explanation = NULL;
    SHOW(linsweep_explain(checker, "histories.lsw", NULL, &explanation, &error));
    SHOW(linsweep_explain(checker, "histories.lsw#absent", NULL, &explanation, &error));
    linsweep_checker_free(checker);
}

static void generate_and_pack(void) {
    static const char *const paths[] = {"generated.edn", "malformed.edn"};
    linsweep_workload workload = {.model = "stack",
                                  .histories = 2,
                                  .operations = 30,
                                  .clients = 3,
                                  .seed = 7,
                                  .crash_rate = 0.1,
                                  .bug_rate = 0};
    SHOW(linsweep_generate(&workload, paths[0], &error));

    Counts counts = {0};
    linsweep_listener listener = {.context = &counts, .result = on_result};
    linsweep_options *options = new_options();
    SHOW(linsweep_pack(options, paths, COUNT_OF(paths), "packed.lsw", &listener, &error));
    SHOW(linsweep_pack(options, paths, 1, "absent/packed.lsw", &listener, &error));
    linsweep_options_free(options);

    linsweep_checker *checker = new_checker("model", workload.model);
    SHOW(linsweep_check_paths(checker, (const char *[]){"packed.lsw"}, 1, &listener, &error));
    linsweep_checker_free(checker);
}

/* Later releases may have more models, in any order. */
static void list_what_is_available(void) {
    REQUIRE(*linsweep_version() != '\0');
    const linsweep_model_info *model;
    for (size_t i = 0; (model = linsweep_model_at(i)); i++)
        if (strcmp(model->name, "wr") == 0)
            printf("%s: %s; starts as %s; %s\n", model->name, model->operations, model->initial,
                   model->condition);
    const linsweep_device_info *device;
    for (size_t i = 0; (device = linsweep_device_at(i)); i++) {
        REQUIRE(*device->name && *device->platform && *device->driver && device->memory &&
                device->compute_units);
        REQUIRE(strstr("gpu cpu other", device->kind) != NULL);
    }
}

int main(void) {
    show_constants();
    show_sizes();
    show_offsets();
    refuse_bad_options();
    check_files();
    check_memory();
    explain_files();
    generate_and_pack();
    list_what_is_available();
    linsweep_options_free(NULL);
    linsweep_checker_free(NULL);
    linsweep_batch_free(NULL);
    linsweep_explanation_free(NULL);
    return 0;
}
