/* linsweep_generate: synthetic histories, made by all cores a batch at a time. */
#include "base/options.h"
#include "base/status.h"
#include "input/pack/writer.h"
#include "models/bugs.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { BATCH_OPERATIONS = 1 << 16 };

typedef struct {
    const linsweep_workload *workload;
    const Model *model;
    BugList bugs;
    const char *output;
    atomic_uint_fast64_t sequence;
    atomic_bool stop, out_of_memory;
} Generator;

static bool next_batch(void *context, Batch *batch) {
    Generator *generator = context;
    const linsweep_workload *workload = generator->workload;
    uint64_t size = MAX(BATCH_OPERATIONS / workload->operations, (uint64_t)1),
             sequence = generator->sequence++;
    if (generator->stop || sequence > (workload->histories - 1) / size)
        return false;
    uint64_t first = sequence * size, end = first + MIN(size, workload->histories - first);
    bool has_memory = batch_clear(batch);
    for (uint64_t ordinal = first; has_memory && ordinal < end; ordinal++) {
        const char *name = arena_format(&batch->arena, "%s#%" PRIu64, generator->output, ordinal);
        has_memory = name && simulate(generator->model, workload, &generator->bugs, ordinal, name, batch);
    }
    batch_seal(batch);
    batch->sequence = sequence;
    batch->first_ordinal = first;
    if (!has_memory)
        generator->stop = generator->out_of_memory = true;
    return has_memory;
}

static linsweep_status finish(void *context, linsweep_error *error) {
    return ((Generator *)context)->out_of_memory ? FAIL_NO_MEMORY(error) : LINSWEEP_OK;
}

/* ---- As EDN ---- */

static void print_field(const Values *values, const char *label, Value value, Text *text) {
    if (value != VALUE_ABSENT) {
        text_add(text, label);
        value_print(values, value, text);
    }
}

static void print_event(const Values *values, const Operation *operation, Time time, Text *text) {
    static const char *const endings[] = {
        [OUTCOME_OK] = ", :type :ok", [OUTCOME_FAIL] = ", :type :fail", [OUTCOME_INFO] = ", :type :info"};
    bool is_call = time == operation->call, has_result = !is_call && operation->outcome == OUTCOME_OK;
    text_add(text, is_call ? ", :type :invoke" : endings[operation->outcome]);
    print_field(values, ", :process ", operation->process, text);
    print_field(values, ", :f ", operation->f, text);
    print_field(values, ", :key ", operation->key, text);
    print_field(values, ", :producer ", operation->producer, text);
    print_field(values, ", :value ", has_result ? operation->output : operation->input, text);
    text_add(text, "}\n");
}

static void print_batch(const Batch *batch, Text *text) {
    uint32_t *by_time = calloc(batch->histories.items->duration, sizeof *by_time); /* all are as long */
    text->failed |= !by_time;
    for (size_t i = 0; by_time && i < batch->histories.count; i++) {
        const History *history = &batch->histories.items[i];
        char opening[sizeof "{:history 18446744073709551615"];
        snprintf(opening, sizeof opening, "{:history %" PRIu64, batch->first_ordinal + i);
        for (uint32_t n = 0; n < history->operation_count; n++)
            by_time[history->operations[n].call] = by_time[history->operations[n].completion] = n;
        for (Time time = 0; time < history->duration; time++) {
            text_add(text, opening);
            print_event(batch->values, &history->operations[by_time[time]], time, text);
        }
    }
    free(by_time);
}

/* ---- The workload ---- */

static bool is_share(double rate) { return rate >= 0 && rate <= 1; }

static bool names_pack(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".lsw") == 0;
}

static linsweep_status check_workload(const linsweep_workload *workload, Generator *generator,
                                      linsweep_error *error) {
    const char *model = workload->model ? workload->model : "cas-register";
    generator->model = model_named(model);
    if (!generator->model)
        return FAIL(error, LINSWEEP_BAD_USAGE, "only a built-in model can be generated; not '%s'", model);
    if (!generator->model->simulator)
        return FAIL(error, LINSWEEP_BAD_USAGE, "the model %s has no simulator", model);
    if (!workload->histories || !workload->operations || !workload->clients)
        return FAIL(error, LINSWEEP_BAD_USAGE, "--histories, --operations and --clients must be at least 1");
    if (workload->operations > MOST_SIMULATED_OPERATIONS)
        return FAIL(error, LINSWEEP_BAD_USAGE, "--operations is past the limit of %d",
                    MOST_SIMULATED_OPERATIONS);
    if (!is_share(workload->crash_rate) || !is_share(workload->bug_rate))
        return FAIL(error, LINSWEEP_BAD_USAGE, "--crash-rate and --bug-rate must be from 0 to 1");
    return LINSWEEP_OK;
}

/* ---- Kinds of bug ---- */

/* Whether the first name of a list with commas is this one. */
static bool begins_with_name(const char *list, const char *name) {
    size_t length = strcspn(list, ",");
    return strlen(name) == length && strncmp(list, name, length) == 0;
}

/* The rest of such a list, or NULL. */
static const char *after_first_name(const char *list) {
    const char *comma = strchr(list, ',');
    return comma ? comma + 1 : NULL;
}

static bool asks_for(const char *list, const Bug *bug) {
    return begins_with_name(list, bug->name) || begins_with_name(list, "any");
}

static linsweep_status refuse_kind(const Model *model, const char *list, linsweep_error *error) {
    Text names = {0};
    for (const Bug *const *bug = model->simulator->bugs; *bug; bug++)
        text_format(&names, "%s, ", (*bug)->name);
    linsweep_status status =
        FAIL(error, LINSWEEP_BAD_USAGE, "for the model %s, --plant takes %sor any; not '%.*s'",
             model->info.name, text_string(&names), (int)strcspn(list, ","), list);
    text_free(&names);
    return status;
}

/* The bugs are in the model's order, so the histories do not depend on that of the names. */
static linsweep_status choose_bugs(Generator *generator, const char *kinds, linsweep_error *error) {
    const Model *model = generator->model;
    const Bug *const *bugs = model->simulator->bugs;
    if (!bugs)
        return FAIL(error, LINSWEEP_BAD_USAGE, "the model %s has no bugs to plant", model->info.name);
    for (const char *rest = kinds; rest; rest = after_first_name(rest)) {
        const Bug *const *bug = bugs;
        while (*bug && !asks_for(rest, *bug))
            bug++;
        if (!*bug)
            return refuse_kind(model, rest, error);
    }
    if (generator->workload->operations < LONGEST_SCRIPT)
        return FAIL(error, LINSWEEP_BAD_USAGE, "--plant needs --operations of at least %d", LONGEST_SCRIPT);
    for (; *bugs; bugs++) {
        const char *rest = kinds;
        while (rest && !asks_for(rest, *bugs))
            rest = after_first_name(rest);
        if (rest && !ARRAY_PUSH(generator->bugs, *bugs))
            return FAIL_NO_MEMORY(error);
    }
    return LINSWEEP_OK;
}

/* ---- Writing ---- */

static linsweep_status write_histories(Generator *generator, linsweep_error *error) {
    Options *defaults = linsweep_options_new();
    if (!defaults)
        return FAIL_NO_MEMORY(error);
    BatchProducer producer = {.context = generator,
                              .next = next_batch,
                              .finish = finish,
                              .print = names_pack(generator->output) ? NULL : print_batch,
                              .stop = &generator->stop,
                              .jobs = defaults->jobs};
    linsweep_options_free(defaults);
    return write_batches(&producer, generator->output, error);
}

linsweep_status linsweep_generate_planted(const linsweep_workload *workload,
                                          const linsweep_planting *planting, const char *output,
                                          linsweep_error *error) {
    Generator generator = {.workload = workload, .output = output};
    linsweep_status status = check_workload(workload, &generator, error);
    if (status == LINSWEEP_OK && planting)
        status = choose_bugs(&generator, planting->kinds ? planting->kinds : "any", error);
    if (status == LINSWEEP_OK)
        status = write_histories(&generator, error);
    bool reports = status == LINSWEEP_OK && planting && planting->planted;
    for (uint64_t ordinal = 0; reports && ordinal < workload->histories; ordinal++) {
        const Bug *bug = bug_planted_in(workload, &generator.bugs, ordinal);
        if (bug)
            planting->planted(planting->context, ordinal, bug->name);
    }
    ARRAY_FREE(generator.bugs);
    return status;
}

linsweep_status linsweep_generate(const linsweep_workload *workload, const char *output,
                                  linsweep_error *error) {
    return linsweep_generate_planted(workload, NULL, output, error);
}
