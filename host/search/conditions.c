/* Linearizability implies all three and is far easier to decide, so each object is tried for that first. */
#include "search/conditions.h"

#include "base/status.h"
#include "search/retime.h"
#include "search/sequential.h"
#include "search/witness.h"

static const double SHORTCUT_SHARE = 0.25;

static bool is_settled(const Subject *part) {
    return part->ruling.verdict == LINSWEEP_VALID || part->ruling.verdict == LINSWEEP_ERROR;
}

static linsweep_status try_linearizable(Decider *decider, const Rules *rules, Subject *parts, size_t count,
                                        Request request) {
    request.timeout = share_of_timeout(request, SHORTCUT_SHARE);
    if (!tuned(decider->engine.options, TUNE_NO_SHORTCUTS))
        return decide_objects(decider, rules, parts, count, request);
    for (size_t i = 0; i < count; i++)
        decider_encode(decider, rules, &parts[i]);
    return LINSWEEP_OK;
}

/* With no order between objects, serializability can be decided for each alone, like quiescent consistency.
 */
static linsweep_status try_widened(Decider *decider, const Rules *rules, Subject *parts, size_t count,
                                   Request request) {
    Retimed *retimed = calloc(count, sizeof *retimed);
    Subject *widened = calloc(count, sizeof *widened);
    bool room = retimed && widened;
    size_t open = 0;
    for (size_t i = 0; room && i < count; i++)
        if (!is_settled(&parts[i])) {
            room = retime(&retimed[open], parts[i].objects, rules->condition);
            widened[open] =
                (Subject){.objects = &retimed[open].object, .object_count = 1, .seconds = parts[i].seconds};
            open++;
        }
    linsweep_status status =
        room ? decide_objects(decider, rules, widened, open, request) : FAIL_NO_MEMORY(decider->engine.error);
    for (size_t i = 0, next = 0; next < open; i++) {
        if (is_settled(&parts[i]))
            continue;
        parts[i].ruling = widened[next].ruling;
        parts[i].ruling.time =
            status == LINSWEEP_OK ? real_time(&retimed[next], parts[i].ruling.time) : TIME_NEVER;
        parts[i].seconds = widened[next].seconds;
        parts[i].witness = widened[next].witness;
        retimed_free(&retimed[next++]);
    }
    free(retimed);
    free(widened);
    return status;
}

/* The gravest ruling among a subject's objects is its own. */
static void gather(Subject *subject, Subject *parts, Request request) {
    static const int gravity[] = {
        [LINSWEEP_VALID] = 0, [LINSWEEP_UNKNOWN] = 1, [LINSWEEP_INVALID] = 2, [LINSWEEP_ERROR] = 3};
    Subject *worst = parts;
    for (Subject *part = parts; part < parts + subject->object_count; part++) {
        int difference = gravity[part->ruling.verdict] - gravity[worst->ruling.verdict];
        if (difference > 0 || (difference == 0 && part->fault.time < worst->fault.time))
            worst = part;
        subject->changed_writes += part->changed_writes;
        subject->leans_on_nil |= part->leans_on_nil;
        subject->seconds += part->seconds;
    }
    subject->ruling = worst->ruling;
    subject->fault = worst->fault;
    worst->fault = (Fault){0};
    if (subject->ruling.verdict == LINSWEEP_VALID && request.witness && !witness_join(subject, parts))
        subject->ruling = unknown_for(REASON_MEMORY);
}

linsweep_status decide_weakly(Decider *decider, const Rules *rules, Subject *subjects, size_t count,
                              Request request) {
    size_t part_count = 0;
    for (size_t i = 0; i < count; i++)
        part_count += subjects[i].object_count;
    if (!part_count)
        return LINSWEEP_OK;
    Subject *parts = calloc(part_count, sizeof *parts), *part = parts;
    if (!parts)
        return FAIL_NO_MEMORY(decider->engine.error);
    for (size_t i = 0; i < count; i++)
        for (uint32_t object = 0; object < subjects[i].object_count; object++)
            *part++ = (Subject){.objects = &subjects[i].objects[object], .object_count = 1};
    linsweep_status status = try_linearizable(decider, rules, parts, part_count, request);
    if (status == LINSWEEP_OK && rules->condition != CONDITION_SEQUENTIAL)
        status = try_widened(decider, rules, parts, part_count, request);
    part = parts;
    for (Subject *subject = subjects; subject < subjects + count && status == LINSWEEP_OK;
         part += subject++->object_count) {
        if (!subject->object_count)
            continue;
        gather(subject, part, request);
        if (rules->condition == CONDITION_SEQUENTIAL && !is_settled(subject))
            status = decide_sequential(decider, rules, subject, part, request);
        if (!splits_by_object(rules->condition))
            subject->ruling.time = TIME_NEVER;
    }
    for (size_t i = 0; i < part_count; i++)
        subject_free(&parts[i]);
    free(parts);
    return status;
}
