/* The methods, from the cheapest: inspection of the encoded problem, the column kernels, a monitor, a brief
 * depth-first search, and the ladder. The column kernels and the ladder are given all their problems first
 * and then run once, so that a launch holds many: the column kernels first, and then the ladder with what
 * they left. The others answer at once. */
#include "solve/methods.h"

#include "base/status.h"
#include "solve/depth/on_device.h"
#include "solve/monitored.h"
#include "solve/witness.h"

#include <assert.h>
#include <math.h>

/* What an operation takes on its way to a sweep, at most: its entries, events and their copies. */
enum { BYTES_PER_OPERATION = 256 };
/* Fractions of --memory: what an encoding may always take, and what the pools of all the problems that wait
 * for the ladder may. */
enum { LEAST_ENCODINGS_IN_CAP = 8, WAITING_POOLS_IN_CAP = 16 };

/* The arguments of decide_objects. */
typedef struct {
    Solver *solver;
    const Rules *rules;
    Task *tasks;
    Request request;
} MethodContext;

TimeBudget budget_of(double spent, double timeout) {
    return (TimeBudget){.spent = spent, .allowed = timeout > 0 ? timeout : INFINITY};
}

double fraction_of_timeout(Request request, double fraction) {
    return fraction * (request.timeout > 0 ? request.timeout : DEFAULT_TIMEOUT);
}

/* `wrong_by` is TIME_NEVER for a valid object. */
static Decision decided_by(linsweep_settler method, Time wrong_by) {
    return (Decision){.verdict = wrong_by == TIME_NEVER ? LINSWEEP_VALID : LINSWEEP_INVALID,
                      .time = wrong_by,
                      .method = method};
}

/* The memory is what the cap leaves beside the history. Other threads' use is not counted, so that it cannot
 * change a verdict. Even a brief try has the whole timeout, since encoding finds the errors and warnings. */
static EncodingBudget budget_for_encoding(const Solver *solver, const Rules *rules, const Object *object) {
    const Options *options = solver->session.options;
    uint64_t held = values_bytes(rules->values) + object->count * sizeof(Operation);
    uint64_t bytes =
        MAX(options->memory - MIN(held, options->memory), options->memory / LEAST_ENCODINGS_IN_CAP);
    return (EncodingBudget){bytes, options->timeout, &solver->session.resources->stop};
}

bool solver_encode(Solver *solver, const Rules *rules, Task *task) {
    const Options *options = solver->session.options;
    Encoder *encoder = &solver->encoder;
    assert(task->object_count == 1);
    task->decision = unknown_for(REASON_MEMORY);
    if (task->objects->count > options->memory / BYTES_PER_OPERATION)
        return false;
    Fidelity fidelity = tuned(options, TUNE_NO_UNOBSERVED) ? FIDELITY_WHOLE : FIDELITY_PRUNED;
    encoder->may_look_ahead = !tuned(options, TUNE_NO_LOOKAHEAD);
    encoder->is_thorough = task->is_hard;
    encoder->budget = budget_for_encoding(solver, rules, task->objects);
    linsweep_status status = encode_object(encoder, rules, task->objects, fidelity, &solver->problem);
    task->warnings = encoder->warnings;
    task->seconds += encoder_seconds(encoder);
    task->decision = unknown_after_encoding(encoder);
    task->depends_on_nil_read = encoder->depends_on_nil_read;
    if (status == LINSWEEP_BAD_INPUT) {
        task->decision.verdict = LINSWEEP_ERROR;
        task->fault = encoder->fault;
        encoder->fault = (Fault){0};
    }
    return status == LINSWEEP_OK;
}

/* Records a decision, and builds the witness if one is wanted. A task that the column kernels found valid
 * comes here only for its witness. It keeps their decision, and to find it invalid is a defect. */
static linsweep_status conclude(const MethodContext *context, Task *task, Decision decision,
                                const Path *path) {
    Solver *solver = context->solver;
    if (task->decision.verdict == LINSWEEP_VALID && decision.verdict == LINSWEEP_INVALID)
        return FAIL(solver->session.error, LINSWEEP_INTERNAL_ERROR, "two searches of one object disagree");
    if (task->decision.verdict != decision.verdict || decision.verdict != LINSWEEP_VALID)
        task->decision = decision;
    if (decision.verdict == LINSWEEP_VALID && context->request.witness &&
        !witness_from_path(&solver->encoder, context->rules, task->objects, path, &task->witness))
        task->decision = unknown_after_encoding(&solver->encoder);
    return LINSWEEP_OK;
}

static void add_to_ladder(const MethodContext *context, Task *task) {
    Solver *solver = context->solver;
    LadderSearch search = {.budget = budget_of(task->seconds, context->request.timeout),
                           .wants_path = context->request.witness,
                           .is_weak = context->request.is_widened,
                           .task = (size_t)(task - context->tasks)};
    if (!problem_copy(&search.problem, &solver->problem) || !ARRAY_PUSH(solver->searches, search)) {
        problem_free(&search.problem);
        task->decision = unknown_for(REASON_MEMORY);
        return;
    }
    solver->waiting_bytes += (search.problem.pool.count + search.problem.start.count) * sizeof(Word);
}

static linsweep_status choose_method(const MethodContext *context, Task *task);

/* Searches the solver's problem briefly. If that is not enough it goes to the ladder, or if its encoding is
 * provisional, starts again with a thorough one. */
static linsweep_status try_search(const MethodContext *context, Task *task) {
    Solver *solver = context->solver;
    const Model *model = context->rules->model;
    if (model->prepare &&
        !model->prepare(&solver->problem, !tuned(solver->session.options, TUNE_NO_UNOBSERVED))) {
        task->decision = unknown_for(REASON_MEMORY);
        return LINSWEEP_OK;
    }
    solver->first_try.search.takes_any_time = context->request.is_provisional && task->depends_on_nil_read;
    double began = solver->problem.is_provisional ? clock_seconds() : 0;
    RungResult result =
        first_try_search(&solver->first_try, &solver->problem, solver->session.resources,
                         budget_of(task->seconds, context->request.timeout), context->request.witness);
    if (result.outcome != RUNG_VALID && result.outcome != RUNG_INVALID) {
        if (solver->problem.is_provisional) {
            task->is_hard = true;
            task->seconds += clock_seconds() - began;
            return choose_method(context, task);
        }
        add_to_ladder(context, task);
        return LINSWEEP_OK;
    }
    Time wrong_by =
        result.outcome == RUNG_VALID ? TIME_NEVER : failing_time(&solver->problem, result.wrong_by);
    linsweep_status status = conclude(context, task, decided_by(result.method, wrong_by), &result.path);
    ARRAY_FREE(result.path);
    return status;
}

/* Puts the solver's problem to its monitor. `*is_decided` says whether that was enough. */
static linsweep_status try_monitor(const MethodContext *context, Task *task, bool *is_decided) {
    Solver *solver = context->solver;
    Time wrong_by = TIME_NEVER;
    Path path = {0};
    MonitorVerdict verdict =
        tuned(solver->session.options, TUNE_NO_MONITORS)
            ? MONITOR_UNDECIDED
            : ask_monitor(&solver->problem, &wrong_by, context->request.witness ? &path : NULL);
    *is_decided = verdict != MONITOR_UNDECIDED;
    Decision decision = decided_by(LINSWEEP_BY_MONITOR, verdict == MONITOR_VALID ? TIME_NEVER : wrong_by);
    linsweep_status status = *is_decided ? conclude(context, task, decision, &path) : LINSWEEP_OK;
    ARRAY_FREE(path);
    return status;
}

static linsweep_status try_monitor_or_search(const MethodContext *context, Task *task) {
    bool is_decided;
    linsweep_status status = try_monitor(context, task, &is_decided);
    return is_decided ? status : try_search(context, task);
}

/* False if the column kernels cannot take the solver's problem. */
static bool add_to_columns(Solver *solver, Task *task) {
    if (task->skips_columns || tuned(solver->session.options, TUNE_NO_DENSE) ||
        !ARRAY_RESERVE(solver->column_tasks, solver->column_tasks.count + 1) ||
        !columns_add_problem(&solver->columns, &solver->problem))
        return false;
    solver->column_tasks.items[solver->column_tasks.count++] =
        (ColumnTask){task, solver->problem.entries.items->call};
    return true;
}

/* The column kernels come before the monitor unless there are many states. The values may then well be
 * distinct, and a monitor decides such an object however many operations are open. */
static linsweep_status choose_method(const MethodContext *context, Task *task) {
    Solver *solver = context->solver;
    const Problem *problem = &solver->problem;
    if (!solver_encode(solver, context->rules, task))
        return LINSWEEP_OK;
    if (!problem->entries.count || problem->impossible != TIME_NEVER)
        return conclude(context, task, decided_by(LINSWEEP_BY_INSPECTION, problem->impossible), &(Path){0});
    if (problem->state_count <= FEW_STATES)
        return add_to_columns(solver, task) ? LINSWEEP_OK : try_monitor_or_search(context, task);
    bool is_decided;
    linsweep_status status = try_monitor(context, task, &is_decided);
    return is_decided || add_to_columns(solver, task) ? status : try_search(context, task);
}

/* The column kernels give no witness, and the problem was not kept. So a task that needs a witness, or that
 * they left undecided, is encoded again for the next method. Both are rare. */
static linsweep_status read_record(const MethodContext *context, ColumnTask entry,
                                   const ObjectRecord *record) {
    bool is_valid = record->status == OBJECT_VALID;
    if (record->status == OBJECT_INVALID || (is_valid && !context->request.witness)) {
        entry.task->decision =
            decided_by(LINSWEEP_BY_DENSE, is_valid ? TIME_NEVER : entry.first_call + record->time);
        return LINSWEEP_OK;
    }
    entry.task->skips_columns = true;
    if (!solver_encode(context->solver, context->rules, entry.task))
        return LINSWEEP_OK;
    if (is_valid)
        entry.task->decision = decided_by(LINSWEEP_BY_DENSE, TIME_NEVER);
    return try_monitor_or_search(context, entry.task);
}

static linsweep_status run_columns(const MethodContext *context) {
    Solver *solver = context->solver;
    assert(solver->column_tasks.count == solver->columns.records.count);
    linsweep_status status = columns_run(&solver->session, &solver->columns);
    for (size_t i = 0; i < solver->column_tasks.count && status == LINSWEEP_OK; i++)
        status = read_record(context, solver->column_tasks.items[i], &solver->columns.records.items[i]);
    /* solver_encode has left each of these tasks unknown for want of memory, which is then the truth. */
    return status == LINSWEEP_NO_MEMORY ? LINSWEEP_OK : status;
}

static void drop_searches(Solver *solver) {
    for (size_t i = 0; i < solver->searches.count; i++)
        ladder_search_free(&solver->searches.items[i]);
    solver->searches.count = solver->waiting_bytes = 0;
}

static linsweep_status run_searches(const MethodContext *context) {
    Solver *solver = context->solver;
    linsweep_status status = run_ladders(&solver->session, solver->searches.items, solver->searches.count);
    for (size_t i = 0; i < solver->searches.count && status == LINSWEEP_OK; i++) {
        LadderSearch *search = &solver->searches.items[i];
        Task *task = &context->tasks[search->task];
        status = search_on_device(&solver->session, search);
        task->seconds = search->budget.spent;
        if (status == LINSWEEP_OK)
            status = conclude(context, task, search->decision, &search->path);
    }
    drop_searches(solver);
    return status;
}

static bool searches_are_due(const Solver *solver) {
    const Options *options = solver->session.options;
    return solver->waiting_bytes > options->memory / WAITING_POOLS_IN_CAP / options->jobs;
}

linsweep_status decide_objects(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                               Request request) {
    MethodContext context = {solver, rules, tasks, request};
    columns_clear(&solver->columns, solver->session.options);
    solver->column_tasks.count = 0;
    linsweep_status status = session_check_stop(&solver->session);
    for (size_t i = 0; i < count && status == LINSWEEP_OK; i++) {
        status = choose_method(&context, &tasks[i]);
        if (status == LINSWEEP_OK && solver->encoder.began > 0)
            status = session_check_stop(&solver->session);
        if (status == LINSWEEP_OK && solver->waiting_bytes && searches_are_due(solver))
            status = run_searches(&context);
    }
    if (status == LINSWEEP_OK)
        status = run_columns(&context);
    if (status == LINSWEEP_OK)
        status = run_searches(&context);
    drop_searches(solver);
    /* An encoding that was stopped has left its task unknown, which is not a result. */
    return status == LINSWEEP_OK && solver->encoder.out_of_time ? session_check_stop(&solver->session)
                                                                : status;
}
