/* Each task is taken apart into one task for each object, here called a part.
 *
 * Linearizability is far easier to decide than the three conditions, so each part is tried for that first.
 *
 * It implies quiescent consistency and serializability. There, a part that does not pass is decided with its
 * operations widened (retime.h).
 *
 * It implies sequential consistency only if real time holds each process's order, so there the parts have
 * each process's operations separated (separate.h). That condition does not split by object, so unless every
 * part passed, the whole task is searched: in real time if it had to be separated (timed_order.h), and then
 * in program order alone (sequential.h). */
#include "solve/conditions.h"

#include "base/status.h"
#include "solve/retime.h"
#include "solve/separate.h"
#include "solve/sequential.h"
#include "solve/timed_order.h"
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
    request.is_widened = true;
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

/* A fault names its event by time, so it has to be found in the objects as they were recorded. */
static void find_faults_again(Solver *solver, const Rules *rules, const Task *task, Task *parts) {
    for (uint32_t i = 0; i < task->object_count; i++)
        if (parts[i].decision.verdict == LINSWEEP_ERROR) {
            task_free(&parts[i]);
            parts[i] = (Task){.objects = &task->objects[i], .object_count = 1};
            solver_encode(solver, rules, &parts[i]);
        }
}

/* An encoder clears `depends_on_nil_read` if real time lets every read of nil go first. That says nothing of
 * an order which is not the parts' own. */
static bool reads_nil(const Rules *rules, const Task *task) {
    for (const Object *object = task->objects; object < task->objects + task->object_count; object++)
        for (const Operation *read = object->operations; read < object->operations + object->count; read++) {
            const Function *function = function_of(rules, read);
            if (function && function->reads_only && read->outcome == OUTCOME_OK && read->output == VALUE_NIL)
                return true;
        }
    return false;
}

static linsweep_status decide_from_parts(Solver *solver, const Rules *rules, Task *task, Task *parts,
                                         Request request) {
    linsweep_status status = LINSWEEP_OK;
    bool is_separated = parts->objects != task->objects;
    if (is_separated)
        find_faults_again(solver, rules, task, parts);
    gather(task, parts, request);
    if (rules->condition == CONDITION_SEQUENTIAL && !is_final(task)) {
        task->depends_on_nil_read |= rules->model->excuses_nil_reads && reads_nil(rules, task);
        if (is_separated && !tuned(solver->session.options, TUNE_NO_SHORTCUTS))
            status = try_timed_order(solver, rules, task, parts, request);
        if (status == LINSWEEP_OK && !is_final(task))
            status = decide_sequential(solver, rules, task, parts, request);
    }
    /* Without real time, a later operation can excuse an earlier one, so no completion is to blame. */
    if (!splits_by_object(rules->condition))
        task->decision.time = TIME_NEVER;
    return status;
}

/* `separated` has a zeroed place for each task. False without memory. */
static bool take_apart(const Rules *rules, const Task *tasks, size_t count, Separated *separated,
                       Task *parts) {
    for (size_t i = 0; i < count; i++) {
        if (rules->condition == CONDITION_SEQUENTIAL && !separate(&separated[i], &tasks[i]))
            return false;
        const Object *objects = separated[i].objects.count ? separated[i].objects.items : tasks[i].objects;
        for (uint32_t object = 0; object < tasks[i].object_count; object++)
            *parts++ = (Task){.objects = &objects[object], .object_count = 1};
    }
    return true;
}

linsweep_status decide_weakly(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                              Request request) {
    size_t part_count = 0;
    for (size_t i = 0; i < count; i++)
        part_count += tasks[i].object_count;
    if (!part_count)
        return LINSWEEP_OK;
    Task *parts = calloc(part_count, sizeof *parts);
    Separated *separated = calloc(count, sizeof *separated);
    linsweep_status status = parts && separated && take_apart(rules, tasks, count, separated, parts)
                                 ? try_linearizable(solver, rules, parts, part_count, request)
                                 : FAIL_NO_MEMORY(solver->session.error);
    if (status == LINSWEEP_OK && rules->condition != CONDITION_SEQUENTIAL)
        status = try_widened(solver, rules, parts, part_count, request);
    for (size_t i = 0, first = 0; i < count && status == LINSWEEP_OK; first += tasks[i++].object_count)
        if (tasks[i].object_count)
            status = decide_from_parts(solver, rules, &tasks[i], &parts[first], request);
    for (size_t i = 0; parts && i < part_count; i++)
        task_free(&parts[i]);
    for (size_t i = 0; separated && i < count; i++)
        separated_free(&separated[i]);
    free(parts);
    free(separated);
    return status;
}
