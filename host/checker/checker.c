/* The public face of checking. */
#include "checker/checker.h"

#include "base/status.h"
#include "checker/run.h"
#include "history/builder.h"

#include <string.h>

/* The host checks this many operations in about the time that a driver takes to start. */
enum { OPERATIONS_WORTH_A_DRIVER = 500000 };

struct linsweep_checker {
    Options *options;
    const Model *model;
    Model *own_model;
    Court court;
    Worker *workers; /* one for each job */
    linsweep_stats stats;
};

static linsweep_status find_model(linsweep_checker *checker, linsweep_error *error) {
    const char *name = checker->options->model ? checker->options->model : "cas-register";
    checker->model = model_named(name);
    if (checker->model)
        return LINSWEEP_OK;
    if (!strchr(name, '/') && !strchr(name, '.'))
        return FAIL(error, LINSWEEP_BAD_USAGE, "there is no model '%s' (see linsweep models)", name);
    linsweep_status status = model_read(name, &checker->own_model, error);
    checker->model = checker->own_model;
    return status;
}

static linsweep_status check_options(const linsweep_checker *checker, linsweep_error *error) {
    Values *values = values_new();
    Rules rules;
    linsweep_status status =
        values ? rules_make(checker->model, checker->options, values, &rules, error) : FAIL_NO_MEMORY(error);
    values_free(values);
    return status;
}

static linsweep_status hire_workers(linsweep_checker *checker, linsweep_error *error) {
    checker->workers = calloc(checker->options->jobs, sizeof *checker->workers);
    bool room = checker->workers;
    for (size_t i = 0; room && i < checker->options->jobs; i++) {
        checker->workers[i].judge = judge_new(&checker->court);
        room = checker->workers[i].judge;
    }
    return room ? LINSWEEP_OK : FAIL_NO_MEMORY(error);
}

linsweep_status linsweep_checker_new(const linsweep_options *options, linsweep_checker **made,
                                     linsweep_error *error) {
    *made = NULL;
    linsweep_checker *checker = calloc(1, sizeof *checker);
    if (!checker)
        return FAIL_NO_MEMORY(error);
    checker->options = options_copy(options);
    linsweep_status status = checker->options ? find_model(checker, error) : FAIL_NO_MEMORY(error);
    if (status == LINSWEEP_OK)
        status = check_options(checker, error);
    if (status == LINSWEEP_OK)
        status = court_open(&checker->court, checker->options, checker->own_model, error);
    if (status == LINSWEEP_OK)
        status = hire_workers(checker, error);
    if (status == LINSWEEP_OK)
        *made = checker;
    else
        linsweep_checker_free(checker);
    return status;
}

void linsweep_checker_free(linsweep_checker *checker) {
    if (!checker)
        return;
    for (size_t i = 0; checker->workers && i < checker->options->jobs; i++) {
        judge_free(checker->workers[i].judge);
        slice_free(&checker->workers[i].slice);
    }
    free(checker->workers);
    if (checker->court.options)
        court_close(&checker->court);
    if (checker->own_model)
        model_free(checker->own_model);
    linsweep_options_free(checker->options);
    free(checker);
}

static linsweep_status check(linsweep_checker *checker, Run *run, uint64_t operations,
                             linsweep_error *error) {
    static const linsweep_listener deaf = {0};
    Court *court = run->court = &checker->court;
    run->model = checker->model;
    run->listener = run->listener ? run->listener : &deaf;
    if (operations >= OPERATIONS_WORTH_A_DRIVER && !court->cancelled)
        court_choose_devices(court);
    linsweep_status status = run_to_end(run, checker->workers, checker->options->jobs, error);
    /* In this order, so that no cancellation is lost. */
    court->stop = false;
    if (court->cancelled)
        court->stop = true;
    return status;
}

linsweep_status linsweep_check_paths(linsweep_checker *checker, const char *const *paths, size_t count,
                                     const linsweep_listener *listener, linsweep_error *error) {
    Run run = {.listener = listener};
    linsweep_status status =
        source_open(checker->options, paths, count, &checker->court.stop, &run.source, error);
    if (status != LINSWEEP_OK)
        return status;
    uint64_t estimate = source_estimate(run.source);
    status = check(checker, &run, estimate == UINT64_MAX ? 0 : estimate, error);
    linsweep_status closed = source_close(run.source, status == LINSWEEP_OK ? error : NULL);
    if (status == LINSWEEP_OK && closed == LINSWEEP_OK && !run.delivered &&
        checker->options->shard_count == 1)
        return FAIL(error, LINSWEEP_BAD_INPUT, "no history found");
    return status == LINSWEEP_OK ? closed : status;
}

linsweep_status checker_check(linsweep_checker *checker, Batch *batch, const linsweep_listener *listener,
                              linsweep_error *error) {
    Run run = {.listener = listener, .batch = batch};
    return check(checker, &run, batch->operations.count, error);
}

linsweep_status linsweep_check_batch(linsweep_checker *checker, linsweep_batch *batch,
                                     const linsweep_listener *listener, linsweep_error *error) {
    Batch *whole = builder_finish(batch);
    linsweep_status status = whole ? checker_check(checker, whole, listener, error) : FAIL_NO_MEMORY(error);
    linsweep_batch_clear(batch);
    return status;
}

void linsweep_cancel(linsweep_checker *checker) {
    checker->court.cancelled = true;
    checker->court.stop = true;
}

const linsweep_stats *linsweep_checker_stats(linsweep_checker *checker) {
    checker->stats = court_totals(&checker->court);
    return &checker->stats;
}

const Options *checker_options(const linsweep_checker *checker) { return checker->options; }
const Model *checker_model(const linsweep_checker *checker) { return checker->model; }
const atomic_bool *checker_stop(const linsweep_checker *checker) { return &checker->court.stop; }
Judge *checker_judge(linsweep_checker *checker) { return checker->workers->judge; }
