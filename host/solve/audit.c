#include "solve/audit.h"

#include "base/status.h"
#include "models/audit.h"
#include "solve/methods.h"

/* An audit takes about twice as long as the search, but far longer where that had shortcuts which it lacks.
 */
enum { AUDIT_SECONDS = 5, AUDIT_SEARCHES = 10 };

static void apply_audit(Task *audit, Task *task) {
    task->warnings.is_unaudited = audit->decision.verdict == LINSWEEP_UNKNOWN;
    if (audit->decision.verdict != LINSWEEP_ERROR)
        return;
    task->decision = audit->decision;
    task->fault = audit->fault;
    audit->fault = (Fault){0};
}

linsweep_status audit_invalid(Solver *solver, DecideTasks *decide, const Rules *rules, Task *tasks,
                              size_t count, Request request) {
    Rules audited = *rules;
    audited.model = auditor_of(rules->model);
    if (!audited.model || request.is_speculative)
        return LINSWEEP_OK;
    ARRAY(Task) audits = {0};
    bool ok = true;
    double seconds = AUDIT_SECONDS, timeout = solver->session.options->timeout;
    for (const Task *task = tasks; ok && task < tasks + count; task++)
        if (task->decision.verdict == LINSWEEP_INVALID) {
            ok = ARRAY_PUSH(audits, (Task){.objects = task->objects, .object_count = task->object_count});
            seconds = MAX(seconds, AUDIT_SEARCHES * task->seconds);
        }
    linsweep_status status = ok ? LINSWEEP_OK : FAIL_NO_MEMORY(solver->session.error);
    request.witness = false;
    request.timeout =
        timeout > 0 ? MIN(seconds, timeout) : seconds; /* even after a brief try, as there is no other */
    if (ok && audits.count)
        status = decide(solver, &audited, audits.items, audits.count, request);
    for (size_t i = 0, next = 0; status == LINSWEEP_OK && next < audits.count; i++)
        if (tasks[i].decision.verdict == LINSWEEP_INVALID)
            apply_audit(&audits.items[next++], &tasks[i]);
    for (size_t i = 0; i < audits.count; i++)
        task_free(&audits.items[i]);
    ARRAY_FREE(audits);
    return status;
}
