/* The public functions for checking. */
#include "api/checker.h"

#include "api/options.h"
#include "base/status.h"
#include "history/builder.h"
#include "models/shipped.h"
#include "pipeline/run.h"
#include "report/json.h"

#include <string.h>

struct linsweep_checker {
    Options *options;
    const Model *model;    /* NULL under --model auto */
    Model *own_model;      /* from a file */
    Model *callback_model; /* or the caller's functions */
    bool keeps_packed;     /* the histories of packs can go straight to the kernels */
    Resources resources;
    Worker *workers;
    linsweep_stats stats;
};

static linsweep_status find_model(linsweep_checker *checker, const linsweep_model *callbacks,
                                  linsweep_error *error) {
    if (callbacks) {
        linsweep_status status =
            callback_model_new(callbacks, checker->options, &checker->callback_model, error);
        checker->model = checker->callback_model;
        return status;
    }
    const char *name = checker->options->model;
    checker->model = model_named(name);
    if (checker->model || strcmp(name, "auto") == 0)
        return LINSWEEP_OK;
    if (!strchr(name, '/') && !strchr(name, '.') && !shipped_model_named(name))
        return FAIL(error, LINSWEEP_BAD_USAGE, "there is no model '%s' (see linsweep models)", name);
    linsweep_status status = model_read(name, &checker->own_model, error);
    checker->model = checker->own_model;
    return status;
}

static linsweep_status check_options(linsweep_checker *checker, linsweep_error *error) {
    if (!checker->model)
        return LINSWEEP_OK;
    Values *values = values_new();
    Rules rules;
    linsweep_status status =
        values ? rules_make(checker->model, checker->options, values, &rules, error) : FAIL_NO_MEMORY(error);
    checker->keeps_packed = status == LINSWEEP_OK && can_solve_packed(&rules, checker->options);
    values_free(values);
    return status;
}

static size_t most_workers(const linsweep_checker *checker) {
    return (size_t)checker->options->jobs * THREADS_PER_CORE_BESIDE_GPU;
}

/* The first worker's solver also serves between runs. */
static linsweep_status make_workers(linsweep_checker *checker, linsweep_error *error) {
    checker->workers = calloc(most_workers(checker), sizeof *checker->workers);
    return checker->workers && (checker->workers->solver = solver_new(&checker->resources))
               ? LINSWEEP_OK
               : FAIL_NO_MEMORY(error);
}

linsweep_status linsweep_checker_new(const linsweep_options *options, linsweep_checker **made,
                                     linsweep_error *error) {
    return linsweep_checker_for_model(options, NULL, made, error);
}

linsweep_status linsweep_checker_for_model(const linsweep_options *options, const linsweep_model *model,
                                           linsweep_checker **made, linsweep_error *error) {
    *made = NULL;
    linsweep_checker *checker = calloc(1, sizeof *checker);
    if (!checker)
        return FAIL_NO_MEMORY(error);
    checker->options = options_copy(options);
    linsweep_status status = checker->options ? find_model(checker, model, error) : FAIL_NO_MEMORY(error);
    if (status == LINSWEEP_OK)
        status = check_options(checker, error);
    if (status == LINSWEEP_OK)
        status = resources_open(&checker->resources, checker->options, checker->own_model, error);
    if (status == LINSWEEP_OK)
        status = make_workers(checker, error);
    if (status == LINSWEEP_OK)
        *made = checker;
    else
        linsweep_checker_free(checker);
    return status;
}

void linsweep_checker_free(linsweep_checker *checker) {
    if (!checker)
        return;
    for (size_t i = 0; checker->workers && i < most_workers(checker); i++) {
        solver_free(checker->workers[i].solver);
        task_group_free(&checker->workers[i].group);
    }
    free(checker->workers);
    if (checker->resources.options)
        resources_close(&checker->resources);
    if (checker->own_model)
        model_free(checker->own_model);
    callback_model_free(checker->callback_model);
    linsweep_options_free(checker->options);
    free(checker);
}

static ResultShape shape_asked(const linsweep_checker *checker) {
    return (ResultShape){checker->options->json, checker->options->omit_valid_from};
}

Resources *checker_begin_call(linsweep_checker *checker) {
    if (checker->callback_model)
        callback_model_forget_failure(checker->callback_model);
    return &checker->resources;
}

static linsweep_status check(linsweep_checker *checker, Run *run, linsweep_error *error) {
    static const linsweep_listener no_listener = {0};
    Resources *resources = run->resources = checker_begin_call(checker);
    run->workers = checker->workers;
    run->model = checker->model;
    run->listener = run->listener ? run->listener : &no_listener;
    linsweep_status status = run_to_end(run, error);
    /* The run may have set `stop` itself. It is cleared before `cancelled` is read, so that a
     * linsweep_cancel from another thread is never lost. */
    resources->stop = false;
    if (resources->cancelled)
        resources->stop = true;
    return status;
}

linsweep_status linsweep_check_paths(linsweep_checker *checker, const char *const *paths, size_t count,
                                     const linsweep_listener *listener, linsweep_error *error) {
    Run run = {.listener = listener, .shape = shape_asked(checker)};
    linsweep_status status =
        source_open(checker->options, paths, count, &checker->resources.stop, &run.source, error);
    if (status != LINSWEEP_OK)
        return status;
    /* A malformed block counts as one history. So if the listener skips by ordinal, blocks must be checked
     * as they are read, before later histories are numbered. */
    if (checker->keeps_packed)
        source_keep_packed(run.source, listener && listener->skip ? ROWS_PACKED_AND_CHECKED : ROWS_PACKED);
    status = check(checker, &run, error);
    linsweep_status closed = source_close(run.source, status == LINSWEEP_OK ? error : NULL);
    if (status == LINSWEEP_OK && closed == LINSWEEP_OK && !run.delivered &&
        checker->options->shard_count == 1)
        return FAIL(error, LINSWEEP_BAD_INPUT, "no history found");
    return status == LINSWEEP_OK ? closed : status;
}

linsweep_status checker_check(linsweep_checker *checker, Batch *batch, const linsweep_listener *listener,
                              linsweep_error *error) {
    Run run = {.listener = listener, .shape = {checker->options->json, UINT64_MAX}, .batch = batch};
    return check(checker, &run, error);
}

linsweep_status linsweep_check_batch(linsweep_checker *checker, linsweep_batch *batch,
                                     const linsweep_listener *listener, linsweep_error *error) {
    Batch *whole = builder_finish(batch);
    Run run = {.listener = listener, .shape = shape_asked(checker), .batch = whole};
    linsweep_status status = whole ? check(checker, &run, error) : FAIL_NO_MEMORY(error);
    linsweep_batch_clear(batch);
    return status;
}

size_t linsweep_result_json(const linsweep_result *result, char *buffer, size_t size) {
    return result_json_line(result, buffer, size);
}

void linsweep_cancel(linsweep_checker *checker) {
    checker->resources.cancelled = true;
    checker->resources.stop = true;
}

const linsweep_stats *linsweep_checker_stats(linsweep_checker *checker) {
    checker->stats = resources_totals(&checker->resources);
    return &checker->stats;
}

const Options *checker_options(const linsweep_checker *checker) { return checker->options; }
const Model *checker_model(const linsweep_checker *checker) { return checker->model; }
const atomic_bool *checker_stop(const linsweep_checker *checker) { return &checker->resources.stop; }
Solver *checker_solver(linsweep_checker *checker) { return checker->workers->solver; }
