#include "solve/sequential.h"

#include "solve/joint.h"

enum { MOST_SHARES = 32, FIRST_TURNS_PER_SHARE = 64, TURN_GROWTH = 4 };
static const double PROJECTIONS_SHARE = 0.125;

static bool is_decided(const Task *task) { return task->decision.verdict != LINSWEEP_UNKNOWN; }

typedef struct {
    Projection projection;
    bool passed;
} Attempt;

typedef ARRAY(Attempt) Attempts;

static const Projection WHOLE = {NONE, NONE, NONE};

/* Its seconds are the task's. The decision is the task's too if it is invalid, or of the whole. */
static linsweep_status try_projection(Solver *solver, const Joint *joint, Attempt *attempt, Task *task,
                                      Request request) {
    Projection projection = attempt->projection;
    bool whole = projection.process == NONE && projection.object == NONE && projection.most_uses == NONE;
    double began = clock_seconds();
    Search search = {.wants_path = whole && request.witness};
    bool ok = joint_project(joint, projection, &search.problem);
    search.budget = budget_of(task->seconds + clock_seconds() - began, request.timeout);
    linsweep_status status = ok ? climb_ladder(&solver->session, &(Searches){&search, 1, 1}) : LINSWEEP_OK;
    task->seconds = search.budget.spent;
    attempt->passed = ok && search.decision.verdict == LINSWEEP_VALID;
    if (ok && status == LINSWEEP_OK && (whole || search.decision.verdict == LINSWEEP_INVALID) &&
        joint_witness(joint, &search.path, &task->witness))
        task->decision = search.decision;
    problem_free(&search.problem);
    ARRAY_FREE(search.path);
    return status;
}

/* Most violations show in one object, in one process or among the rarer actions, where the search is far
 * smaller. False without memory. */
static bool list_attempts(const Joint *joint, const Task *parts, Attempts *list) {
    bool ok = true;
    for (Word i = 0; ok && joint->objects.count > 1 && i < joint->objects.count; i++)
        ok = ARRAY_PUSH(*list, (Attempt){{NONE, i, NONE}, parts[i].decision.verdict == LINSWEEP_VALID});
    for (Word i = 0; ok && joint->process_count > 1 && i < joint->process_count; i++)
        ok = ARRAY_PUSH(*list, (Attempt){{i, NONE, NONE}, false});
    size_t fewer = 0, most = joint->deeds.count / 2;
    for (Projection rare = {NONE, NONE, 1}; ok && rare.most_uses <= most; rare.most_uses *= 2) {
        size_t ordered = joint_count_ordered(joint, rare);
        if (ordered > fewer && ordered <= most)
            ok = ARRAY_PUSH(*list, (Attempt){rare, false});
        fewer = ordered;
    }
    return ok && ARRAY_PUSH(*list, (Attempt){WHOLE, false});
}

/* Nobody can tell which attempt is the easy one, so they take turns of growing length. */
static linsweep_status try_projections(Solver *solver, const Joint *joint, Task *task, const Task *parts,
                                       Request request) {
    Attempts list = {0};
    size_t count = list_attempts(joint, parts, &list) ? list.count : 0;
    double budget = share_of_timeout(request, PROJECTIONS_SHARE), until = task->seconds + budget;
    linsweep_status status = LINSWEEP_OK;
    for (size_t turns = FIRST_TURNS_PER_SHARE; turns; turns /= TURN_GROWTH)
        for (size_t i = 0; i < count && task->seconds < until && status == LINSWEEP_OK && !is_decided(task);
             i++) {
            double turn = budget / (double)(turns * MIN(count, (size_t)MOST_SHARES));
            Request brief = {.timeout = task->seconds + turn, .witness = request.witness};
            if (!list.items[i].passed)
                status = try_projection(solver, joint, &list.items[i], task, brief);
        }
    ARRAY_FREE(list);
    return status;
}

linsweep_status decide_sequential(Solver *solver, const Rules *rules, Task *task, const Task *parts,
                                  Request request) {
    Joint joint = {0};
    linsweep_status status = LINSWEEP_OK;
    task->decision = unknown_for(REASON_MEMORY);
    if (joint_read(&joint, &solver->encoder, rules, task)) {
        for (size_t i = 0; i < joint.objects.count; i++)
            if (joint.objects.items[i].impossible != TIME_NEVER)
                task->decision.verdict = LINSWEEP_INVALID;
        if (!is_decided(task) && !tuned(solver->session.options, TUNE_NO_SHORTCUTS))
            status = try_projections(solver, &joint, task, parts, request);
        if (!is_decided(task) && status == LINSWEEP_OK)
            status = try_projection(solver, &joint, &(Attempt){WHOLE, false}, task, request);
    }
    joint_free(&joint);
    return status;
}
