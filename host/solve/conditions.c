/* Each task is taken apart into one task for each object, here called a part.
 *
 * Linearizability implies all three conditions and is far easier to decide, so each part is tried for that
 * first. Under quiescent consistency and serializability, a part that does not pass is decided with its
 * operations widened (retime.h). Sequential consistency does not split by object, so there the whole task is
 * searched (sequential.h) unless every part passed. */
#include "solve/conditions.h"

#include "base/status.h"
#include "solve/retime.h"
#include "solve/sequential.h"
#include "solve/witness.h"

static const double SHORTCUT_FRACTION = 0.25; /* of the timeout, for trying linearizability */

/* Whether a decision under linearizability holds under the weaker condition too. */
static bool is_final(const Task *part) {
    return part->decision.verdict == LINSWEEP_VALID || part->decision.verdict == LINSWEEP_ERROR;
}

static linsweep_status try_linearizable(Solver *solver, const Rules *rules, Task *parts, size_t count,
                                        Request request) {
    request.timeout = fraction_of_timeout(request, SHORTCUT_FRACTION);
    if (!tuned(solver->session.options, TUNE_NO_SHORTCUTS))
        return decide_objects(solver, rules, parts, count, request);
    for (size_t i = 0; i < count; i++)
        solver_encode(solver, rules, &parts[i]); /* for its errors and warnings */
    return LINSWEEP_OK;
}

/* With no order between objects, serializability can be decided for each alone, like quiescent
 * consistency. */
static linsweep_status try_widened(Solver *solver, const Rules *rules, Task *parts, size_t count,
                                   Request request) {
    Retimed *retimed = calloc(count, sizeof *retimed);
    Task *widened = calloc(count, sizeof *widened);
    bool ok = retimed && widened;
    size_t open = 0;
    for (size_t i = 0; ok && i < count; i++)
        if (!is_final(&parts[i])) {
            ok = retime(&retimed[open], parts[i].objects, rules->condition);
            widened[open] =
                (Task){.objects = &retimed[open].object, .object_count = 1, .seconds = parts[i].seconds};
            open++;
        }
    linsweep_status status =
        ok ? decide_objects(solver, rules, widened, open, request) : FAIL_NO_MEMORY(solver->session.error);
    for (size_t i = 0, next = 0; next < open; i++) {
        if (is_final(&parts[i]))
            continue;
        parts[i].decision = widened[next].decision;
        parts[i].decision.time =
            status == LINSWEEP_OK ? real_time(&retimed[next], parts[i].decision.time) : TIME_NEVER;
        parts[i].seconds = widened[next].seconds;
        parts[i].witness = widened[next].witness;
        retimed_free(&retimed[next++]);
    }
    free(retimed);
    free(widened);
    return status;
}

/* A task gets the worst decision among its parts, and of several errors the earliest. */
static void gather(Task *task, Task *parts, Request request) {
    static const int severity[] = {
        [LINSWEEP_VALID] = 0, [LINSWEEP_UNKNOWN] = 1, [LINSWEEP_INVALID] = 2, [LINSWEEP_ERROR] = 3};
    Task *worst = parts;
    for (Task *part = parts; part < parts + task->object_count; part++) {
        int difference = severity[part->decision.verdict] - severity[worst->decision.verdict];
        if (difference > 0 || (difference == 0 && part->fault.time < worst->fault.time))
            worst = part;
        model_warnings_add(&task->warnings, part->warnings);
        task->depends_on_nil_read |= part->depends_on_nil_read;
        task->seconds += part->seconds;
    }
    task->decision = worst->decision;
    task->fault = worst->fault;
    worst->fault = (Fault){0};
    if (task->decision.verdict == LINSWEEP_VALID && request.witness && !witness_join(task, parts))
        task->decision = unknown_for(REASON_MEMORY);
}

static linsweep_status decide_from_parts(Solver *solver, const Rules *rules, Task *task, Task *parts,
                                         Request request) {
    linsweep_status status = LINSWEEP_OK;
    gather(task, parts, request);
    if (rules->condition == CONDITION_SEQUENTIAL && !is_final(task))
        status = decide_sequential(solver, rules, task, parts, request);
    /* Without real time, a later operation can excuse an earlier one, so no completion is to blame. */
    if (!splits_by_object(rules->condition))
        task->decision.time = TIME_NEVER;
    return status;
}

linsweep_status decide_weakly(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                              Request request) {
    size_t part_count = 0;
    for (size_t i = 0; i < count; i++)
        part_count += tasks[i].object_count;
    if (!part_count)
        return LINSWEEP_OK;
    Task *parts = calloc(part_count, sizeof *parts), *part = parts;
    if (!parts)
        return FAIL_NO_MEMORY(solver->session.error);
    for (size_t i = 0; i < count; i++)
        for (uint32_t object = 0; object < tasks[i].object_count; object++)
            *part++ = (Task){.objects = &tasks[i].objects[object], .object_count = 1};
    linsweep_status status = try_linearizable(solver, rules, parts, part_count, request);
    if (status == LINSWEEP_OK && rules->condition != CONDITION_SEQUENTIAL)
        status = try_widened(solver, rules, parts, part_count, request);
    for (size_t i = 0, first = 0; i < count && status == LINSWEEP_OK; first += tasks[i++].object_count)
        if (tasks[i].object_count)
            status = decide_from_parts(solver, rules, &tasks[i], &parts[first], request);
    for (size_t i = 0; i < part_count; i++)
        task_free(&parts[i]);
    free(parts);
    return status;
}
