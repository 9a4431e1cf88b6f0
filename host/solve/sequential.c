/* Most violations show in one object, in one process or among the rarer actions. A projection
 * (program_order.h) keeps the order of only such a part of the history, so its search is far smaller, and its
 * failure is the history's. Nobody can tell which search will be the easy one, so the projections and the
 * whole take turns of growing length for a fraction of the timeout. The whole then gets the rest. */
#include "solve/sequential.h"

#include "solve/depth/on_device.h"
#include "solve/program_order.h"

/* In the last round the whole gets half of the time. A projection gets an equal part of the other half, or as
 * much as if there were only MOST_PARTS. The first round's turns are FIRST_DIVISOR times shorter. */
enum { MOST_PARTS = 32, FIRST_DIVISOR = 64, TURN_GROWTH = 4 };
static const double PROJECTIONS_FRACTION = 0.125;

static bool is_decided(const Task *task) { return task->decision.verdict != LINSWEEP_UNKNOWN; }

typedef struct {
    Projection projection;
    bool passed;
} Attempt;

typedef ARRAY(Attempt) Attempts;

static const Projection WHOLE = {NONE, NONE, NONE};

static bool is_whole(Projection projection) {
    return projection.process == NONE && projection.object == NONE && projection.most_uses == NONE;
}

/* Searches one projection, and adds the time to the task's. The task gets the search's decision if that is
 * invalid, or if the projection is the whole. */
static linsweep_status try_projection(Solver *solver, const ProgramOrder *order, Attempt *attempt, Task *task,
                                      Request request) {
    Projection projection = attempt->projection;
    bool whole = is_whole(projection);
    double began = clock_seconds();
    LadderSearch search = {
        .wants_path = whole && request.witness, .is_weak = true, .program = whole ? order : NULL};
    bool ok = program_order_project(order, projection, &search.problem);
    search.budget = budget_of(task->seconds + clock_seconds() - began, request.timeout);
    linsweep_status status = ok ? run_ladders(&solver->session, &search, 1) : LINSWEEP_OK;
    if (ok && status == LINSWEEP_OK)
        status = search_on_device(&solver->session, &search);
    task->seconds = search.budget.spent;
    attempt->passed = ok && search.decision.verdict == LINSWEEP_VALID;
    if (ok && status == LINSWEEP_OK && (whole || search.decision.verdict == LINSWEEP_INVALID) &&
        program_order_witness(order, &search.path, &task->witness))
        task->decision = search.decision;
    ladder_search_free(&search);
    return status;
}

/* The whole, each object, each process, and ever more of the rarer actions. An object whose part is valid
 * has passed already. False without memory. */
static bool list_attempts(const ProgramOrder *order, const Task *parts, Attempts *list) {
    bool ok = ARRAY_PUSH(*list, (Attempt){WHOLE, false});
    for (Word i = 0; ok && order->objects.count > 1 && i < order->objects.count; i++)
        ok = ARRAY_PUSH(*list, (Attempt){{NONE, i, NONE}, parts[i].decision.verdict == LINSWEEP_VALID});
    for (Word i = 0; ok && order->process_count > 1 && i < order->process_count; i++)
        ok = ARRAY_PUSH(*list, (Attempt){{i, NONE, NONE}, false});
    size_t fewer = 0, most = order->operations.count / 2;
    for (Projection rare = {NONE, NONE, 1}; ok && rare.most_uses <= most; rare.most_uses *= 2) {
        size_t ordered = program_order_count_kept(order, rare);
        if (ordered > fewer && ordered <= most)
            ok = ARRAY_PUSH(*list, (Attempt){rare, false});
        fewer = ordered;
    }
    return ok;
}

static linsweep_status try_projections(Solver *solver, const ProgramOrder *order, Task *task,
                                       const Task *parts, Request request) {
    Attempts list = {0};
    size_t count = list_attempts(order, parts, &list) ? list.count : 0;
    double budget = fraction_of_timeout(request, PROJECTIONS_FRACTION), until = task->seconds + budget;
    linsweep_status status = LINSWEEP_OK;
    for (size_t divisor = FIRST_DIVISOR; divisor; divisor /= TURN_GROWTH)
        for (size_t i = 0; i < count && task->seconds < until && status == LINSWEEP_OK && !is_decided(task);
             i++) {
            size_t parts_of_half = is_whole(list.items[i].projection) ? 1 : MIN(count, (size_t)MOST_PARTS);
            double turn = budget / (double)(2 * divisor * parts_of_half);
            Request brief = {.timeout = task->seconds + turn, .witness = request.witness};
            if (!list.items[i].passed)
                status = try_projection(solver, order, &list.items[i], task, brief);
        }
    ARRAY_FREE(list);
    return status;
}

linsweep_status decide_sequential(Solver *solver, const Rules *rules, Task *task, const Task *parts,
                                  Request request) {
    ProgramOrder order = {0};
    linsweep_status status = LINSWEEP_OK;
    task->decision = unknown_for(REASON_MEMORY);
    if (program_order_read(&order, &solver->encoder, rules, task)) {
        for (size_t i = 0; i < order.objects.count; i++)
            if (order.objects.items[i].impossible != TIME_NEVER)
                task->decision.verdict = LINSWEEP_INVALID;
        if (!is_decided(task) && !tuned(solver->session.options, TUNE_NO_SHORTCUTS))
            status = try_projections(solver, &order, task, parts, request);
        if (!is_decided(task) && status == LINSWEEP_OK)
            status = try_projection(solver, &order, &(Attempt){WHOLE, false}, task, request);
    } else {
        task->decision = unknown_after_encoding(&solver->encoder);
    }
    program_order_free(&order);
    return status;
}
