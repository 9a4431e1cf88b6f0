/* linsweep_generate: synthetic histories, made by all cores a batch at a time. */
#include "base/options.h"
#include "base/status.h"
#include "input/pack/writer.h"
#include "models/simulation.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { BATCH_OPERATIONS = 1 << 16, MOST_OPERATIONS = 100000000 };

typedef struct {
    const linsweep_workload *workload;
    const Model *model;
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
        has_memory = name && simulate(generator->model, workload, ordinal, name, batch);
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

linsweep_status linsweep_generate(const linsweep_workload *workload, const char *output,
                                  linsweep_error *error) {
    const char *model = workload->model ? workload->model : "cas-register";
    Generator generator = {.workload = workload, .model = model_named(model), .output = output};
    if (!generator.model)
        return FAIL(error, LINSWEEP_BAD_USAGE, "only a built-in model can be generated; not '%s'", model);
    if (!generator.model->simulator)
        return FAIL(error, LINSWEEP_BAD_USAGE, "the model %s has no simulator", model);
    if (!workload->histories || !workload->operations || !workload->clients)
        return FAIL(error, LINSWEEP_BAD_USAGE, "--histories, --operations and --clients must be at least 1");
    if (workload->operations > MOST_OPERATIONS)
        return FAIL(error, LINSWEEP_BAD_USAGE, "--operations is past the limit of %d", MOST_OPERATIONS);
    if (!is_share(workload->crash_rate) || !is_share(workload->bug_rate))
        return FAIL(error, LINSWEEP_BAD_USAGE, "--crash-rate and --bug-rate must be from 0 to 1");
    Options *defaults = linsweep_options_new();
    if (!defaults)
        return FAIL_NO_MEMORY(error);
    BatchProducer producer = {.context = &generator,
                              .next = next_batch,
                              .finish = finish,
                              .print = names_pack(output) ? NULL : print_batch,
                              .stop = &generator.stop,
                              .jobs = defaults->jobs};
    linsweep_options_free(defaults);
    return write_batches(&producer, output, error);
}
