#include "search/decider.h"

#include "base/status.h"
#include "search/monitored.h"
#include "search/witness.h"

#include <math.h>

/* What an operation takes on its way to a sweep, at most: its entries, events and their copies. */
enum { BYTES_PER_OPERATION = 256 };

typedef struct {
    Decider *decider;
    const Rules *rules;
    Subject *subjects;
    Request request;
} Hearing;

Account open_account(double spent, double timeout) {
    return (Account){.spent = spent, .allowed = timeout > 0 ? timeout : INFINITY};
}

double share_of_timeout(Request request, double share) {
    return share * (request.timeout > 0 ? request.timeout : DEFAULT_TIMEOUT);
}

static Ruling settled(linsweep_settler settler, Time wrong_by) {
    return (Ruling){.verdict = wrong_by == TIME_NEVER ? LINSWEEP_VALID : LINSWEEP_INVALID,
                    .time = wrong_by,
                    .settler = settler};
}

bool decider_encode(Decider *decider, const Rules *rules, Subject *subject) {
    const Options *options = decider->engine.options;
    Encoder *encoder = &decider->encoder;
    subject->ruling = unknown_for(REASON_MEMORY);
    if (subject->objects->count > options->memory / BYTES_PER_OPERATION)
        return false;
    Fidelity fidelity = tuned(options, TUNE_NO_UNOBSERVED) ? FIDELITY_WHOLE : FIDELITY_PRUNED;
    linsweep_status status = encode_object(encoder, rules, subject->objects, fidelity, &decider->problem);
    subject->changed_writes = encoder->changed_writes;
    subject->leans_on_nil = encoder->leans_on_nil;
    if (status == LINSWEEP_BAD_INPUT) {
        subject->ruling.verdict = LINSWEEP_ERROR;
        subject->fault = encoder->fault;
        encoder->fault = (Fault){0};
    }
    return status == LINSWEEP_OK;
}

/* A subject that is valid already is only here for its witness, so any other verdict is a defect. */
static linsweep_status conclude(const Hearing *hearing, Subject *subject, Ruling ruling, const Path *path) {
    Decider *decider = hearing->decider;
    if (subject->ruling.verdict == LINSWEEP_VALID && ruling.verdict == LINSWEEP_INVALID)
        return FAIL(decider->engine.error, LINSWEEP_INTERNAL_ERROR, "two searches of one object disagree");
    if (subject->ruling.verdict != ruling.verdict || ruling.verdict != LINSWEEP_VALID)
        subject->ruling = ruling;
    if (ruling.verdict == LINSWEEP_VALID && hearing->request.witness &&
        !witness_from_path(&decider->encoder, hearing->rules, subject->objects, path, &subject->witness))
        subject->ruling = unknown_for(REASON_MEMORY);
    return LINSWEEP_OK;
}

static void open_case(const Hearing *hearing, Subject *subject) {
    Decider *decider = hearing->decider;
    const Model *model = hearing->rules->model;
    bool may_prune = !tuned(decider->engine.options, TUNE_NO_UNOBSERVED);
    Case task = {.account = open_account(subject->seconds, hearing->request.timeout),
                 .wants_path = hearing->request.witness,
                 .owner = (size_t)(subject - hearing->subjects)};
    if ((model->prepare && !model->prepare(&decider->problem, may_prune)) ||
        !problem_copy(&task.problem, &decider->problem) || !ARRAY_PUSH(decider->cases, task)) {
        problem_free(&task.problem);
        subject->ruling = unknown_for(REASON_MEMORY);
    }
}

/* Puts the decider's problem to its monitor, and failing that to the ladder. */
static linsweep_status refer(const Hearing *hearing, Subject *subject) {
    Decider *decider = hearing->decider;
    Time wrong_by = TIME_NEVER;
    Path path = {0};
    MonitorVerdict verdict =
        tuned(decider->engine.options, TUNE_NO_MONITORS)
            ? MONITOR_UNDECIDED
            : ask_monitor(&decider->problem, &wrong_by, hearing->request.witness ? &path : NULL);
    linsweep_status status = LINSWEEP_OK;
    if (verdict == MONITOR_UNDECIDED)
        open_case(hearing, subject);
    else
        status =
            conclude(hearing, subject,
                     settled(LINSWEEP_BY_MONITOR, verdict == MONITOR_VALID ? TIME_NEVER : wrong_by), &path);
    ARRAY_FREE(path);
    return status;
}

static linsweep_status hear(const Hearing *hearing, Subject *subject) {
    Decider *decider = hearing->decider;
    const Problem *problem = &decider->problem;
    if (!decider_encode(decider, hearing->rules, subject))
        return LINSWEEP_OK;
    if (!problem->entries.count || problem->impossible != TIME_NEVER)
        return conclude(hearing, subject, settled(LINSWEEP_BY_INSPECTION, problem->impossible), &(Path){0});
    if (tuned(decider->engine.options, TUNE_NO_DENSE) ||
        !ARRAY_RESERVE(decider->dense_subjects, decider->dense_subjects.count + 1) ||
        !dense_add(&decider->dense, engine_traits(&decider->engine), problem))
        return refer(hearing, subject);
    decider->dense_subjects.items[decider->dense_subjects.count++] = subject;
    return LINSWEEP_OK;
}

/* The kernel says where in the timeline, and leaves no witness. Both are rare enough to encode again for. */
static linsweep_status read_dense(const Hearing *hearing, Subject *subject, Word result) {
    Decider *decider = hearing->decider;
    Timeline *timeline = &decider->dense.timeline;
    if ((result != NONE || hearing->request.witness) && !decider_encode(decider, hearing->rules, subject))
        return LINSWEEP_OK;
    if (result == NONE) {
        subject->ruling = settled(LINSWEEP_BY_DENSE, TIME_NEVER);
        return hearing->request.witness ? refer(hearing, subject) : LINSWEEP_OK;
    }
    if (!timeline_fill(timeline, &decider->problem))
        return LINSWEEP_OK;
    if (result >= timeline->moments.count)
        return FAIL(decider->engine.error, LINSWEEP_DEVICE_FAILED, "%s gave a result that makes no sense",
                    engine_traits(&decider->engine)->name);
    Word entry = moment_entry(timeline->moments.items[result]);
    subject->ruling = settled(LINSWEEP_BY_DENSE, decider->problem.entries.items[entry].due);
    return LINSWEEP_OK;
}

static linsweep_status run_dense(const Hearing *hearing) {
    Decider *decider = hearing->decider;
    Engine *engine = &decider->engine;
    linsweep_status status = engine_load(engine, dense_program);
    if (status == LINSWEEP_OK)
        status = dense_upload(&decider->dense, engine->queue, engine->error);
    engine_lap(engine, &engine->counts.transfer_seconds);
    if (status == LINSWEEP_OK)
        status = dense_launch(&decider->dense, engine->queue, engine->error);
    engine_lap(engine, &engine->counts.kernel_seconds);
    for (size_t i = 0; i < decider->dense_subjects.count && status == LINSWEEP_OK; i++)
        status = read_dense(hearing, decider->dense_subjects.items[i], decider->dense.results.items[i]);
    /* Until it is ruled on, a subject is unknown for want of memory. */
    return status == LINSWEEP_NO_MEMORY ? LINSWEEP_OK : status;
}

linsweep_status decide_objects(Decider *decider, const Rules *rules, Subject *subjects, size_t count,
                               Request request) {
    Hearing hearing = {decider, rules, subjects, request};
    dense_clear(&decider->dense);
    decider->dense_subjects.count = 0;
    linsweep_status status = engine_refresh(&decider->engine);
    for (size_t i = 0; i < count && status == LINSWEEP_OK; i++)
        status = hear(&hearing, &subjects[i]);
    if (status == LINSWEEP_OK && decider->dense_subjects.count)
        status = run_dense(&hearing);
    if (status == LINSWEEP_OK)
        status = climb_ladder(&decider->engine, &decider->cases);
    for (size_t i = 0; i < decider->cases.count && status == LINSWEEP_OK; i++) {
        const Case *task = &decider->cases.items[i];
        subjects[task->owner].seconds = task->account.spent;
        status = conclude(&hearing, &subjects[task->owner], task->ruling, &task->path);
    }
    cases_clear(&decider->cases);
    return status;
}

void decider_free(Decider *decider) {
    queue_close(decider->engine.queue);
    encoder_free(&decider->encoder);
    problem_free(&decider->problem);
    dense_free(&decider->dense);
    ARRAY_FREE(decider->dense_subjects);
    ARRAY_FREE(decider->cases);
}
