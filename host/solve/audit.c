#include "solve/audit.h"

#include "base/status.h"
#include "models/audit.h"
#include "solve/methods.h"

static void apply_audit(const Rules *rules, const Task *audit, Task *task) {
    if (audit->decision.verdict != LINSWEEP_VALID)
        return;
    task->decision.verdict = LINSWEEP_ERROR;
    task->fault.time = TIME_NEVER;
    text_format(
        &task->fault.message,
        "an operation changed the state, or took a substep, where %s declares it read-only; correct its "
        "read-only-if or read-only line",
        rules->model->info.name);
}

linsweep_status audit_invalid(Solver *solver, DecideTasks *decide, const Rules *rules, Task *tasks,
                              size_t count, Request request) {
    Rules audited = *rules;
    audited.model = auditor_of(rules->model);
    if (!audited.model)
        return LINSWEEP_OK;
    ARRAY(Task) audits = {0};
    bool ok = true;
    for (const Task *task = tasks; ok && task < tasks + count; task++)
        if (task->decision.verdict == LINSWEEP_INVALID)
            ok = ARRAY_PUSH(audits, (Task){.objects = task->objects, .object_count = task->object_count});
    linsweep_status status = ok ? LINSWEEP_OK : FAIL_NO_MEMORY(solver->session.error);
    request.witness = false;
    if (ok && audits.count)
        status = decide(solver, &audited, audits.items, audits.count, request);
    for (size_t i = 0, next = 0; status == LINSWEEP_OK && next < audits.count; i++)
        if (tasks[i].decision.verdict == LINSWEEP_INVALID)
            apply_audit(rules, &audits.items[next++], &tasks[i]);
    for (size_t i = 0; i < audits.count; i++)
        task_free(&audits.items[i]);
    ARRAY_FREE(audits);
    return status;
}
