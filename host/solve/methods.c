#include "solve/methods.h"

#include "base/status.h"
#include "solve/monitored.h"
#include "solve/witness.h"

#include <math.h>

/* What an operation takes on its way to a sweep, at most: its entries, events and their copies. */
enum { BYTES_PER_OPERATION = 256 };

typedef struct {
    Solver *solver;
    const Rules *rules;
    Task *tasks;
    Request request;
} Call;

TimeBudget budget_of(double spent, double timeout) {
    return (TimeBudget){.spent = spent, .allowed = timeout > 0 ? timeout : INFINITY};
}

double share_of_timeout(Request request, double share) {
    return share * (request.timeout > 0 ? request.timeout : DEFAULT_TIMEOUT);
}

static Decision settled(linsweep_settler method, Time wrong_by) {
    return (Decision){.verdict = wrong_by == TIME_NEVER ? LINSWEEP_VALID : LINSWEEP_INVALID,
                      .time = wrong_by,
                      .method = method};
}

bool solver_encode(Solver *solver, const Rules *rules, Task *task) {
    const Options *options = solver->session.options;
    Encoder *encoder = &solver->encoder;
    task->decision = unknown_for(REASON_MEMORY);
    if (task->objects->count > options->memory / BYTES_PER_OPERATION)
        return false;
    Fidelity fidelity = tuned(options, TUNE_NO_UNOBSERVED) ? FIDELITY_WHOLE : FIDELITY_PRUNED;
    linsweep_status status = encode_object(encoder, rules, task->objects, fidelity, &solver->problem);
    task->changed_writes = encoder->changed_writes;
    task->depends_on_nil_read = encoder->depends_on_nil_read;
    if (status == LINSWEEP_BAD_INPUT) {
        task->decision.verdict = LINSWEEP_ERROR;
        task->fault = encoder->fault;
        encoder->fault = (Fault){0};
    }
    return status == LINSWEEP_OK;
}

/* A task that is valid already is only here for its witness, so any other verdict is a defect. */
static linsweep_status conclude(const Call *call, Task *task, Decision decision, const Path *path) {
    Solver *solver = call->solver;
    if (task->decision.verdict == LINSWEEP_VALID && decision.verdict == LINSWEEP_INVALID)
        return FAIL(solver->session.error, LINSWEEP_INTERNAL_ERROR, "two searches of one object disagree");
    if (task->decision.verdict != decision.verdict || decision.verdict != LINSWEEP_VALID)
        task->decision = decision;
    if (decision.verdict == LINSWEEP_VALID && call->request.witness &&
        !witness_from_path(&solver->encoder, call->rules, task->objects, path, &task->witness))
        task->decision = unknown_for(REASON_MEMORY);
    return LINSWEEP_OK;
}

static void open_search(const Call *call, Task *task) {
    Solver *solver = call->solver;
    const Model *model = call->rules->model;
    bool may_prune = !tuned(solver->session.options, TUNE_NO_UNOBSERVED);
    Search search = {.budget = budget_of(task->seconds, call->request.timeout),
                     .wants_path = call->request.witness,
                     .owner = (size_t)(task - call->tasks)};
    if ((model->prepare && !model->prepare(&solver->problem, may_prune)) ||
        !problem_copy(&search.problem, &solver->problem) || !ARRAY_PUSH(solver->searches, search)) {
        problem_free(&search.problem);
        task->decision = unknown_for(REASON_MEMORY);
    }
}

/* Puts the solver's problem to its monitor. `*is_decided` says whether that was enough. */
static linsweep_status try_monitor(const Call *call, Task *task, bool *is_decided) {
    Solver *solver = call->solver;
    Time wrong_by = TIME_NEVER;
    Path path = {0};
    MonitorVerdict verdict =
        tuned(solver->session.options, TUNE_NO_MONITORS)
            ? MONITOR_UNDECIDED
            : ask_monitor(&solver->problem, &wrong_by, call->request.witness ? &path : NULL);
    *is_decided = verdict != MONITOR_UNDECIDED;
    Decision decision = settled(LINSWEEP_BY_MONITOR, verdict == MONITOR_VALID ? TIME_NEVER : wrong_by);
    linsweep_status status = *is_decided ? conclude(call, task, decision, &path) : LINSWEEP_OK;
    ARRAY_FREE(path);
    return status;
}

static linsweep_status try_monitor_or_ladder(const Call *call, Task *task) {
    bool is_decided;
    linsweep_status status = try_monitor(call, task, &is_decided);
    if (!is_decided)
        open_search(call, task);
    return status;
}

static bool add_to_columns(Solver *solver, Task *task) {
    if (task->skips_columns || tuned(solver->session.options, TUNE_NO_DENSE) ||
        !ARRAY_RESERVE(solver->column_tasks, solver->column_tasks.count + 1) ||
        !columns_add_problem(&solver->columns, &solver->problem))
        return false;
    solver->column_tasks.items[solver->column_tasks.count++] =
        (ColumnTask){task, solver->problem.entries.items->call};
    return true;
}

/* With many states the values may well be distinct, and a monitor then decides whatever the concurrency. */
static linsweep_status choose_method(const Call *call, Task *task) {
    Solver *solver = call->solver;
    const Problem *problem = &solver->problem;
    if (!solver_encode(solver, call->rules, task))
        return LINSWEEP_OK;
    if (!problem->entries.count || problem->impossible != TIME_NEVER)
        return conclude(call, task, settled(LINSWEEP_BY_INSPECTION, problem->impossible), &(Path){0});
    if (problem->state_count <= FEW_STATES)
        return add_to_columns(solver, task) ? LINSWEEP_OK : try_monitor_or_ladder(call, task);
    bool is_decided;
    linsweep_status status = try_monitor(call, task, &is_decided);
    if (!is_decided && !add_to_columns(solver, task))
        open_search(call, task);
    return status;
}

/* The kernels leave no witness. To need one or to be left undecided is rare enough to encode again for. */
static linsweep_status read_record(const Call *call, ColumnTask entry, const ObjectRecord *record) {
    bool is_valid = record->status == OBJECT_VALID;
    if (record->status == OBJECT_INVALID || (is_valid && !call->request.witness)) {
        entry.task->decision =
            settled(LINSWEEP_BY_DENSE, is_valid ? TIME_NEVER : entry.first_call + record->time);
        return LINSWEEP_OK;
    }
    if (!solver_encode(call->solver, call->rules, entry.task))
        return LINSWEEP_OK;
    if (is_valid)
        entry.task->decision = settled(LINSWEEP_BY_DENSE, TIME_NEVER);
    return try_monitor_or_ladder(call, entry.task);
}

static linsweep_status run_columns(const Call *call) {
    Solver *solver = call->solver;
    linsweep_status status = columns_run(&solver->session, &solver->columns);
    for (size_t i = 0; i < solver->column_tasks.count && status == LINSWEEP_OK; i++)
        status = read_record(call, solver->column_tasks.items[i], &solver->columns.records.items[i]);
    /* Until it is decided, a task is unknown for want of memory. */
    return status == LINSWEEP_NO_MEMORY ? LINSWEEP_OK : status;
}

linsweep_status decide_objects(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                               Request request) {
    Call call = {solver, rules, tasks, request};
    columns_clear(&solver->columns, solver->session.options);
    solver->column_tasks.count = 0;
    linsweep_status status = session_check_stop(&solver->session);
    for (size_t i = 0; i < count && status == LINSWEEP_OK; i++)
        status = choose_method(&call, &tasks[i]);
    if (status == LINSWEEP_OK)
        status = run_columns(&call);
    if (status == LINSWEEP_OK)
        status = climb_ladder(&solver->session, &solver->searches);
    for (size_t i = 0; i < solver->searches.count && status == LINSWEEP_OK; i++) {
        const Search *search = &solver->searches.items[i];
        tasks[search->owner].seconds = search->budget.spent;
        status = conclude(&call, &tasks[search->owner], search->decision, &search->path);
    }
    searches_clear(&solver->searches);
    return status;
}
