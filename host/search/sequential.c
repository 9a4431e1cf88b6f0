#include "search/sequential.h"

#include "search/joint.h"

enum { MOST_SHARES = 32, FIRST_TURNS_PER_SHARE = 64, TURN_GROWTH = 4 };
static const double PROJECTIONS_SHARE = 0.125;

static bool is_decided(const Subject *subject) { return subject->ruling.verdict != LINSWEEP_UNKNOWN; }

typedef struct {
    Projection projection;
    bool passed;
} Attempt;

typedef ARRAY(Attempt) Attempts;

static const Projection WHOLE = {NONE, NONE, NONE};

/* Its seconds are the subject's. The ruling is the subject's too if it is invalid, or of the whole. */
static linsweep_status try_projection(Decider *decider, const Joint *joint, Attempt *attempt,
                                      Subject *subject, Request request) {
    Projection projection = attempt->projection;
    bool whole = projection.process == NONE && projection.object == NONE && projection.most_uses == NONE;
    double began = clock_seconds();
    Case task = {.wants_path = whole && request.witness};
    bool room = joint_project(joint, projection, &task.problem);
    task.account = open_account(subject->seconds + clock_seconds() - began, request.timeout);
    linsweep_status status = room ? climb_ladder(&decider->engine, &(Cases){&task, 1, 1}) : LINSWEEP_OK;
    subject->seconds = task.account.spent;
    attempt->passed = room && task.ruling.verdict == LINSWEEP_VALID;
    if (room && status == LINSWEEP_OK && (whole || task.ruling.verdict == LINSWEEP_INVALID) &&
        joint_witness(joint, &task.path, &subject->witness))
        subject->ruling = task.ruling;
    problem_free(&task.problem);
    ARRAY_FREE(task.path);
    return status;
}

/* Most violations show in one object, in one process or among the rarer actions, where the search is far
 * smaller. False without memory. */
static bool list_attempts(const Joint *joint, const Subject *parts, Attempts *list) {
    bool room = true;
    for (Word i = 0; room && joint->objects.count > 1 && i < joint->objects.count; i++)
        room = ARRAY_PUSH(*list, (Attempt){{NONE, i, NONE}, parts[i].ruling.verdict == LINSWEEP_VALID});
    for (Word i = 0; room && joint->process_count > 1 && i < joint->process_count; i++)
        room = ARRAY_PUSH(*list, (Attempt){{i, NONE, NONE}, false});
    size_t fewer = 0, most = joint->deeds.count / 2;
    for (Projection rare = {NONE, NONE, 1}; room && rare.most_uses <= most; rare.most_uses *= 2) {
        size_t ordered = joint_count_ordered(joint, rare);
        if (ordered > fewer && ordered <= most)
            room = ARRAY_PUSH(*list, (Attempt){rare, false});
        fewer = ordered;
    }
    return room && ARRAY_PUSH(*list, (Attempt){WHOLE, false});
}

/* Nobody can tell which attempt is the easy one, so they take turns of growing length. */
static linsweep_status try_projections(Decider *decider, const Joint *joint, Subject *subject,
                                       const Subject *parts, Request request) {
    Attempts list = {0};
    size_t count = list_attempts(joint, parts, &list) ? list.count : 0;
    double budget = share_of_timeout(request, PROJECTIONS_SHARE), until = subject->seconds + budget;
    linsweep_status status = LINSWEEP_OK;
    for (size_t turns = FIRST_TURNS_PER_SHARE; turns; turns /= TURN_GROWTH)
        for (size_t i = 0;
             i < count && subject->seconds < until && status == LINSWEEP_OK && !is_decided(subject); i++) {
            double turn = budget / (double)(turns * MIN(count, (size_t)MOST_SHARES));
            Request brief = {subject->seconds + turn, request.witness};
            if (!list.items[i].passed)
                status = try_projection(decider, joint, &list.items[i], subject, brief);
        }
    ARRAY_FREE(list);
    return status;
}

linsweep_status decide_sequential(Decider *decider, const Rules *rules, Subject *subject,
                                  const Subject *parts, Request request) {
    Joint joint = {0};
    linsweep_status status = LINSWEEP_OK;
    subject->ruling = unknown_for(REASON_MEMORY);
    if (joint_read(&joint, &decider->encoder, rules, subject)) {
        for (size_t i = 0; i < joint.objects.count; i++)
            if (joint.objects.items[i].impossible != TIME_NEVER)
                subject->ruling.verdict = LINSWEEP_INVALID;
        if (!is_decided(subject) && !tuned(decider->engine.options, TUNE_NO_SHORTCUTS))
            status = try_projections(decider, &joint, subject, parts, request);
        if (!is_decided(subject) && status == LINSWEEP_OK)
            status = try_projection(decider, &joint, &(Attempt){WHOLE, false}, subject, request);
    }
    joint_free(&joint);
    return status;
}
