#include "solve/solver.h"

#include "solve/audit.h"
#include "solve/by_dependencies.h"
#include "solve/conditions.h"
#include "solve/plain_search.h"
#include "solve/replay.h"
#include "solve/stepper.h"
#include "sweep/selftest.h"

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

linsweep_status solve_tasks(Solver *solver, const Rules *rules, Task *tasks, size_t count, Request request,
                            linsweep_error *error) {
    DeviceSession *session = &solver->session;
    session_begin_call(session, request.delay, error);
    DecideTasks *decide = keeps_real_time(rules->condition) ? decide_objects : decide_weakly;
    linsweep_status status = decide_by_dependencies(solver, rules, tasks, count, request, decide);
    if (status == LINSWEEP_OK)
        status = audit_invalid(solver, decide, rules, tasks, count, request);
    for (Task *task = tasks; task < tasks + count && status == LINSWEEP_OK; task++) {
        if (task->decision.verdict == LINSWEEP_VALID && request.witness)
            status = replay_witness(session, &solver->encoder, rules, task, (ShownSteps){0});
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

linsweep_status solver_describe(Solver *solver, const Rules *rules, const Task *task, size_t from, size_t to,
                                Text *states, linsweep_error *error) {
    DeviceSession *session = &solver->session;
    session_begin_call(session, 0, error);
    linsweep_status status =
        replay_witness(session, &solver->encoder, rules, task, (ShownSteps){from, to, states});
    session_end_call(session);
    return status;
}

linsweep_status solver_search_plainly(Solver *solver, const Rules *rules, const Task *task, uint64_t work,
                                      double deadline, linsweep_verdict *verdict, linsweep_error *error) {
    DeviceSession *session = &solver->session;
    session_begin_call(session, 0, error);
    linsweep_status status =
        search_plainly(session, &solver->encoder, rules, task, (PlainLimits){work, deadline}, verdict);
    session_end_call(session);
    return status;
}
