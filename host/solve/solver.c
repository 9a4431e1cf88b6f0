#include "solve/solver.h"

#include "models/audit.h"
#include "solve/audit.h"
#include "solve/by_dependencies.h"
#include "solve/conditions.h"
#include "solve/find_cuts.h"
#include "solve/guarded.h"
#include "solve/plain_search.h"
#include "solve/replay.h"
#include "solve/stepper.h"
#include "solve/trace.h"
#include "sweep/selftest.h"

#include <float.h>

static const double STEPS_OVERTIME = 1.25;

Solver *solver_new(Resources *resources) {
    Solver *solver = calloc(1, sizeof *solver);
    if (solver)
        session_open(&solver->session, resources, selftest_program);
    return solver;
}

void solver_free(Solver *solver) {
    if (!solver)
        return;
    session_close(&solver->session);
    encoder_free(&solver->encoder);
    problem_free(&solver->problem);
    columns_free(&solver->columns);
    ARRAY_FREE(solver->column_tasks);
    first_try_free(&solver->first_try);
    ARRAY_FREE(solver->searches);
    index_free(&solver->block_states);
    index_free(&solver->block_keys);
    free(solver);
}

const Options *solver_options(const Solver *solver) { return solver->session.options; }

void solver_keep_to_host(Solver *solver, bool keeps) { solver->session.keeps_to_host = keeps; }

/* An unknown verdict reports these two counts, since they are what makes a search hard. */
static void count_open_and_crashed(Task *task) {
    Decision *decision = &task->decision;
    for (const Object *object = task->objects; object < task->objects + task->object_count; object++)
        for (uint32_t i = 0; i < object->count && object->operations[i].call < decision->time; i++) {
            const Operation *operation = &object->operations[i];
            decision->crashed += operation->outcome == OUTCOME_INFO;
            decision->open += operation->outcome == OUTCOME_OK && operation->completion >= decision->time;
        }
}

/* ---- Steps that call out of the library ---- */

/* The searches count their time by their work, which says little of such steps. So they have a deadline of
 * their own, well after the searches should have ended. `seconds` is 0 for none. */
static void limit_steps(Solver *solver, double seconds, bool forgives_failure) {
    StepLimits *limits = &solver->encoder.step_limits;
    limits->deadline = seconds > 0 ? clock_seconds() + STEPS_OVERTIME * seconds : 0;
    limits->stop = &solver->session.resources->stop;
    limits->forgives_failure = forgives_failure;
    limits->lacks_answer = false;
}

static double seconds_for_all(const Task *tasks, size_t count, double timeout) {
    uint64_t objects = 0;
    for (size_t i = 0; i < count; i++)
        objects += tasks[i].object_count;
    return timeout * (double)objects;
}

/* Once a step has lacked an answer, searches may contradict each other, and only valid verdicts stand. */
static linsweep_status withdraw_refutations(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                                            linsweep_status status) {
    for (Task *task = tasks; task < tasks + count; task++)
        if (task->decision.verdict == LINSWEEP_INVALID || status != LINSWEEP_OK)
            task->decision = unknown_for(REASON_TIMEOUT);
    linsweep_status of_steps = rules->model->status_of_steps(rules->model, solver->session.error);
    if (of_steps != LINSWEEP_OK || (status != LINSWEEP_OK && status != LINSWEEP_INTERNAL_ERROR))
        return of_steps != LINSWEEP_OK ? of_steps : status;
    return session_check_stop(&solver->session);
}

/* ---- Calls ---- */

linsweep_status solve_tasks(Solver *solver, const Rules *rules, Task *tasks, size_t count, Request request,
                            linsweep_error *error) {
    DeviceSession *session = &solver->session;
    session_begin_call(session, request.delay, error);
    limit_steps(solver, seconds_for_all(tasks, count, request.timeout), request.is_speculative);
    bool is_guarded = is_user_model(rules->model);
    DecideTasks *decide = is_guarded                          ? decide_guarded
                          : keeps_real_time(rules->condition) ? decide_objects
                                                              : decide_weakly;
    linsweep_status status = decide_by_dependencies(solver, rules, tasks, count, request, decide);
    if (solver->encoder.step_limits.lacks_answer)
        status = withdraw_refutations(solver, rules, tasks, count, status);
    limit_steps(solver, 0, false);
    if (status == LINSWEEP_OK)
        status = audit_invalid(solver, decide, rules, tasks, count, request);
    for (Task *task = tasks; task < tasks + count && status == LINSWEEP_OK; task++) {
        if (task->decision.verdict == LINSWEEP_VALID && request.witness && !request.skips_replay)
            status = blame_task(session, rules, task,
                                replay_witness(session, &solver->encoder, rules, task, (ShownSteps){0}));
        if (status == LINSWEEP_OK && is_guarded && session->options->trace && !request.is_speculative)
            status = trace_task(session, &solver->encoder, rules, task);
        if (ran_out(session, status)) {
            task->decision = status == LINSWEEP_NO_MEMORY ? unknown_after_encoding(&solver->encoder)
                                                          : unknown_for(REASON_TIMEOUT);
            status = LINSWEEP_OK;
        }
        if (task->decision.verdict == LINSWEEP_UNKNOWN)
            count_open_and_crashed(task);
    }
    session_end_call(session);
    return status;
}

static linsweep_status show_steps(Solver *solver, const Rules *rules, const Task *task,
                                  ShownSteps shown_steps, linsweep_error *error) {
    DeviceSession *session = &solver->session;
    session_begin_call(session, 0, error);
    limit_steps(solver, 0, false);
    linsweep_status status = replay_witness(session, &solver->encoder, rules, task, shown_steps);
    session_end_call(session);
    return status;
}

linsweep_status solver_describe(Solver *solver, const Rules *rules, const Task *task, size_t from, size_t to,
                                Text *states, linsweep_error *error) {
    return show_steps(solver, rules, task, (ShownSteps){.from = from, .to = to, .states = states}, error);
}

linsweep_status solver_visit_state(Solver *solver, const Rules *rules, const Task *task, size_t step,
                                   StateVisitor visitor, linsweep_error *error) {
    return show_steps(solver, rules, task, (ShownSteps){step, step + 1, NULL, visitor}, error);
}

linsweep_status solver_find_cuts(Solver *solver, const Rules *rules, Values *values, const Task *task,
                                 CutsQuery query, Cuts *cuts, linsweep_error *error) {
    DeviceSession *session = &solver->session;
    session_begin_call(session, 0, error);
    limit_steps(solver, MAX(query.deadline - clock_seconds(), DBL_MIN), true);
    linsweep_status status = find_cuts(session, &solver->encoder, rules, values, task, query, cuts);
    if (solver->encoder.step_limits.lacks_answer)
        cuts->count = 0;
    status = explain_fault(session, rules, task, status);
    session_end_call(session);
    return status == LINSWEEP_MODEL_FAILED ? LINSWEEP_OK : status; /* as for a speculative request */
}

linsweep_status solver_search_plainly(Solver *solver, const Rules *rules, const Task *task, uint64_t work,
                                      double deadline, linsweep_verdict *verdict, linsweep_error *error) {
    DeviceSession *session = &solver->session;
    session_begin_call(session, 0, error);
    limit_steps(solver, MAX(deadline - clock_seconds(), DBL_MIN), true);
    linsweep_status status = search_plainly(session, &solver->encoder, rules, task,
                                            (PlainLimits){.work = work, .deadline = deadline}, verdict);
    status = explain_fault(session, rules, task, status);
    if (solver->encoder.step_limits.lacks_answer && *verdict == LINSWEEP_INVALID)
        *verdict = LINSWEEP_UNKNOWN;
    session_end_call(session);
    return status;
}
