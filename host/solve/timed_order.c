/* Each object is first linearized alone, which the usual methods do quickly. Those orders are nearly right,
 * so they guide one search of all the objects (timed_search.h), which has only to mend them where they break
 * program order. A guide may also mislead, by spending a crashed operation far from where it took effect, so
 * if that search gives up there is one without it. */
#include "solve/timed_order.h"

#include "solve/calls.h"
#include "solve/timed_search.h"

/* Of the timeout: for all of this, and for each object's guide. */
static const double TIMED_ORDER_FRACTION = 0.25, GUIDE_FRACTION = 1.0 / 64;

/* A crashed operation is tried only within so many events of where the guide has it, or else of its call. If
 * all stayed open, each dead end would have to be tried with every subset of them. */
enum { CRASH_WINDOW = 64 };

/* What is known of an operation, by its place among those of all the objects. */
typedef struct {
    const Entry *entry; /* NULL if it constrains nothing */
    uint64_t rank;      /* the time at which the guide has it, and its place there; or 0 */
} Guided;

typedef struct {
    Solver *solver;
    const Rules *rules;
    Task *task;
    Words firsts; /* by object: where its operations begin in `guided` */
    ARRAY(Guided) guided;
    bool has_failed; /* an object is not linearizable, or memory has run out */
} Guide;

static Guided *guided_at(const Guide *guide, uint32_t object, uint32_t operation) {
    return &guide->guided.items[guide->firsts.items[object] + operation];
}

static bool guide_open(Guide *guide) {
    for (uint32_t object = 0; object < guide->task->object_count; object++) {
        if (!ARRAY_PUSH(guide->firsts, (Word)guide->guided.count))
            return false;
        for (uint32_t i = 0; i < guide->task->objects[object].count; i++)
            if (!ARRAY_PUSH(guide->guided, (Guided){0}))
                return false;
    }
    return true;
}

/* A step is said to happen at the latest call so far, as in witness_join. */
static void rank_by_witness(Guide *guide, uint32_t object, const Witness *witness) {
    Time time = 0;
    for (uint32_t i = 0; i < witness->count; i++) {
        uint32_t operation = witness->items[i].operation;
        time = MAX(time, guide->task->objects[object].operations[operation].call);
        guided_at(guide, object, operation)->rank = pair_key(time, i + 1);
    }
}

/* An object that passed when separated stays so, since its order then needs less mending. */
static linsweep_status linearize_objects(Guide *guide, const Task *parts, double timeout) {
    const Task *task = guide->task;
    Task *alone = calloc(task->object_count, sizeof *alone);
    guide->has_failed = !alone || !guide_open(guide);
    for (uint32_t i = 0; alone && i < task->object_count; i++) {
        bool passed = parts[i].decision.verdict == LINSWEEP_VALID;
        alone[i] = (Task){.objects = passed ? parts[i].objects : &task->objects[i], .object_count = 1};
    }
    linsweep_status status = guide->has_failed
                                 ? LINSWEEP_OK
                                 : decide_objects(guide->solver, guide->rules, alone, task->object_count,
                                                  (Request){.timeout = timeout, .witness = true});
    for (uint32_t i = 0; alone && i < task->object_count; i++) {
        guide->has_failed |= alone[i].decision.verdict == LINSWEEP_INVALID;
        rank_by_witness(guide, i, &alone[i].witness);
        task_free(&alone[i]);
    }
    free(alone);
    return status;
}

static TimedOperation time_operation(const Call *call, Guided guided, uint32_t waits_for) {
    const Entry *entry = guided.entry;
    TimedOperation timed = {call->object, call->operation,           entry->action, call->time,
                            entry->due,   entry->kind != ENTRY_LIVE, waits_for,     guided.rank};
    if (timed.is_optional) {
        Time time = guided.rank ? (Time)(guided.rank >> 32) : call->time;
        timed.call = MAX(call->time, time - MIN(time, (Time)CRASH_WINDOW));
        timed.due = time + CRASH_WINDOW;
    }
    if (!guided.rank)
        timed.rank = timed.is_optional ? RANK_UNLIKELY : pair_key(timed.due, 0);
    return timed;
}

/* False without memory. */
static bool list_operations(Guide *guide, const Stepper *stepper, TimedOperations *operations) {
    for (uint32_t object = 0; object < stepper->problems.count; object++) {
        const Problem *problem = &stepper->problems.items[object];
        for (size_t i = 0; i < problem->entries.count; i++)
            guided_at(guide, object, problem->entries.items[i].origin)->entry = &problem->entries.items[i];
    }
    Calls calls = {0};
    Words last_completed = {0}; /* by call: that of its process up to there, among `operations`; or NONE */
    bool ok = calls_list(&calls, guide->task) && ARRAY_RESIZE(last_completed, calls.count);
    for (size_t i = 0; ok && i < calls.count; i++) {
        const Call *call = &calls.items[i];
        Guided guided = *guided_at(guide, call->object, call->operation);
        uint32_t waits_for = call->previous == NONE ? NONE : last_completed.items[call->previous];
        bool completed = guided.entry && guided.entry->kind == ENTRY_LIVE;
        last_completed.items[i] = completed ? (Word)operations->count : waits_for;
        ok = !guided.entry || ARRAY_PUSH(*operations, time_operation(call, guided, waits_for));
    }
    ARRAY_FREE(calls);
    ARRAY_FREE(last_completed);
    return ok;
}

static linsweep_status follow_guide(Guide *guide, double deadline, bool *is_found) {
    DeviceSession *session = &guide->solver->session;
    Stepper stepper = {0};
    TimedOperations operations = {0};
    TimedLimits limits = {deadline, stepper_allowance(session)};
    linsweep_status status = stepper_open(&stepper, session, &guide->solver->encoder, guide->rules,
                                          guide->task, CONDITION_LINEARIZABLE, 1);
    for (int tries = 0; tries < 2 && status == LINSWEEP_OK && !stepper.beyond_limit && !*is_found; tries++) {
        operations.count = guide->task->witness.count = 0;
        if (list_operations(guide, &stepper, &operations))
            status = search_in_time(&stepper, &operations, limits, &guide->task->witness, is_found);
        for (size_t i = 0; i < guide->guided.count; i++)
            guide->guided.items[i].rank = 0;
    }
    stepper_free(&stepper);
    ARRAY_FREE(operations);
    return ran_out(session, status) ? LINSWEEP_OK : status;
}

linsweep_status try_timed_order(Solver *solver, const Rules *rules, Task *task, const Task *parts,
                                Request request) {
    double began = clock_seconds(), left = budget_of(0, request.timeout).allowed - task->seconds;
    if (left <= 0)
        return LINSWEEP_OK;
    Guide guide = {.solver = solver, .rules = rules, .task = task};
    bool is_found = false;
    linsweep_status status = linearize_objects(&guide, parts, fraction_of_timeout(request, GUIDE_FRACTION));
    if (status == LINSWEEP_OK && !guide.has_failed)
        status = follow_guide(&guide, began + MIN(left, fraction_of_timeout(request, TIMED_ORDER_FRACTION)),
                              &is_found);
    if (is_found)
        task->decision =
            (Decision){.verdict = LINSWEEP_VALID, .time = TIME_NEVER, .method = LINSWEEP_BY_LANE};
    if (!is_found || !request.witness)
        ARRAY_FREE(task->witness);
    task->seconds += clock_seconds() - began;
    ARRAY_FREE(guide.firsts);
    ARRAY_FREE(guide.guided);
    return status;
}
