#include "solve/guarded.h"

#include "base/status.h"
#include "models/audit.h"
#include "solve/by_dependencies.h"
#include "solve/conditions.h"
#include "solve/methods.h"

static bool has_faulted(const DeviceSession *session, linsweep_status status) {
    return status == LINSWEEP_MODEL_FAILED && session->fault.cause;
}

/* The searches under the weaker conditions have times of their own. */
static bool describe(DeviceSession *session, const Rules *rules, const Task *task, Fault *fault) {
    bool is_limit = describe_model_fault(rules, &session->fault,
                                         keeps_real_time(rules->condition) ? session->fault_time : TIME_NEVER,
                                         task->objects, task->object_count, fault);
    session->fault.cause = 0;
    return is_limit;
}

linsweep_status blame_task(DeviceSession *session, const Rules *rules, Task *task, linsweep_status status) {
    if (!has_faulted(session, status))
        return status;
    bool is_limit = describe(session, rules, task, &task->fault);
    task->decision = (Decision){.verdict = is_limit ? LINSWEEP_UNKNOWN : LINSWEEP_ERROR,
                                .time = task->fault.time,
                                .reason = REASON_LIMIT};
    return task->fault.message.failed ? FAIL_NO_MEMORY(session->error) : LINSWEEP_OK;
}

linsweep_status explain_fault(DeviceSession *session, const Rules *rules, const Task *task,
                              linsweep_status status) {
    if (!has_faulted(session, status))
        return status;
    Fault fault = {0};
    describe(session, rules, task, &fault);
    error_describe(session->error, "%s", text_string(&fault.message));
    text_free(&fault.message);
    return status;
}

/* A launch holds many tasks, and a fault ends them all. So each is then decided alone. */
linsweep_status decide_guarded(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                               Request request) {
    DecideTasks *decide = keeps_real_time(rules->condition) ? decide_objects : decide_weakly;
    linsweep_status status = decide(solver, rules, tasks, count, request);
    if (count == 1 || !has_faulted(&solver->session, status))
        return blame_task(&solver->session, rules, tasks, status);
    solver->session.fault.cause = 0;
    status = LINSWEEP_OK;
    for (Task *task = tasks; task < tasks + count && status == LINSWEEP_OK; task++) {
        task_free(task);
        *task =
            (Task){.objects = task->objects, .object_count = task->object_count, .seconds = task->seconds};
        status = decide_guarded(solver, rules, task, 1, request);
    }
    return status;
}
