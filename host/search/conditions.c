/* Linearizability implies all three and is far easier to decide, so each object is tried for that first. */
#include "search/conditions.h"

#include "base/status.h"
#include "search/joint.h"
#include "search/retime.h"
#include "search/witness.h"

enum { MOST_SHARES = 32 };
static const double SHORTCUT_SHARE = 0.25, LONGEST_SHORTCUT = 15, PROJECTIONS_SHARE = 0.125;

static double shortcut_seconds(Request request, double share) {
    return share * (request.timeout > 0 ? request.timeout : LONGEST_SHORTCUT / SHORTCUT_SHARE);
}

static bool is_settled(const Subject *part) {
    return part->ruling.verdict == LINSWEEP_VALID || part->ruling.verdict == LINSWEEP_ERROR;
}

static linsweep_status try_linearizable(Decider *decider, const Rules *rules, Subject *parts, size_t count,
                                        Request request) {
    request.timeout = shortcut_seconds(request, SHORTCUT_SHARE);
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

/* Its seconds are the subject's. The ruling is the subject's too if it is invalid, or of the whole. */
static linsweep_status try_projection(Decider *decider, const Joint *joint, Projection projection,
                                      Subject *subject, Request request) {
    bool whole = projection.process == NONE && projection.object == NONE;
    double began = clock_seconds();
    Case task = {.wants_path = request.witness};
    bool room = joint_project(joint, projection, &task.problem);
    task.account = open_account(subject->seconds + clock_seconds() - began, request.timeout);
    linsweep_status status = room ? climb_ladder(&decider->engine, &(Cases){&task, 1, 1}) : LINSWEEP_OK;
    subject->seconds = task.account.spent;
    if (room && status == LINSWEEP_OK && (whole || task.ruling.verdict == LINSWEEP_INVALID) &&
        joint_witness(joint, &task.path, &subject->witness))
        subject->ruling = task.ruling;
    problem_free(&task.problem);
    ARRAY_FREE(task.path);
    return status;
}

/* Most violations show in one object, or in one process, where the search is far smaller. */
static linsweep_status try_projections(Decider *decider, const Joint *joint, Subject *subject,
                                       const Subject *parts, Request request) {
    Word objects = subject->object_count > 1 ? subject->object_count : 0;
    Word count = objects + (joint->process_count > 1 ? joint->process_count : 0);
    double budget = shortcut_seconds(request, PROJECTIONS_SHARE), until = subject->seconds + budget;
    linsweep_status status = LINSWEEP_OK;
    for (Word i = 0; i < count && subject->seconds < until && status == LINSWEEP_OK &&
                     subject->ruling.verdict != LINSWEEP_INVALID;
         i++) {
        Projection projection = i < objects ? (Projection){NONE, i} : (Projection){i - objects, NONE};
        Request brief = {subject->seconds + budget / MIN(count, (Word)MOST_SHARES), false};
        if (i >= objects || !is_settled(&parts[i]))
            status = try_projection(decider, joint, projection, subject, brief);
    }
    return status;
}

static linsweep_status try_jointly(Decider *decider, const Rules *rules, Subject *subject,
                                   const Subject *parts, Request request) {
    Joint joint = {0};
    linsweep_status status = LINSWEEP_OK;
    subject->ruling = unknown_for(REASON_MEMORY);
    if (joint_read(&joint, &decider->encoder, rules, subject)) {
        for (size_t i = 0; i < joint.objects.count; i++)
            if (joint.objects.items[i].impossible != TIME_NEVER)
                subject->ruling.verdict = LINSWEEP_INVALID;
        if (subject->ruling.verdict != LINSWEEP_INVALID && !tuned(decider->engine.options, TUNE_NO_SHORTCUTS))
            status = try_projections(decider, &joint, subject, parts, request);
        if (subject->ruling.verdict != LINSWEEP_INVALID && status == LINSWEEP_OK)
            status = try_projection(decider, &joint, (Projection){NONE, NONE}, subject, request);
    }
    joint_free(&joint);
    return status;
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
            status = try_jointly(decider, rules, subject, part, request);
        if (!splits_by_object(rules->condition))
            subject->ruling.time = TIME_NEVER;
    }
    for (size_t i = 0; i < part_count; i++)
        subject_free(&parts[i]);
    free(parts);
    return status;
}
