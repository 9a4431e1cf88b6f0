/* Each client is a producer of distinct values, and a bulk operation moves one item a step. The bug is to
 * take a producer's newest item in place of its oldest. */
#include "models/bugs.h"
#include "models/concurrent_queue/concurrent_queue.h"
#include "models/simulated_items.h"

enum { MOST_IN_BULK = 4, CALLS_PER_BULK = 4, CALLS_PER_SIZE = 8 };

/* A call's progress: the items that it is to enqueue, or has dequeued so far. */
typedef struct {
    Value items[MOST_IN_BULK];
    uint32_t count;
} MovedItems;

static Value vector_of(Simulation *simulation, const MovedItems *moved) {
    return value_of_items(simulation->values, KIND_VECTOR, moved->items, moved->count);
}

static void choose(Simulation *simulation, SimulatedCall *call) {
    MovedItems *moved = call->progress;
    bool is_bulk = random_below(simulation, CALLS_PER_BULK) == 0;
    uint32_t count = is_bulk ? 1 + random_below(simulation, MOST_IN_BULK) : 1;
    if (random_below(simulation, CALLS_PER_SIZE) == 0) {
        call->function = QUEUE_F_SIZE;
    } else if (!chooses_to_insert(simulation, simulation->object)) {
        call->function = is_bulk ? QUEUE_F_DEQUEUE_BULK : QUEUE_F_DEQUEUE;
        call->input = is_bulk ? value_natural(count) : VALUE_NIL;
    } else {
        while (moved->count < count)
            moved->items[moved->count++] = next_distinct(simulation);
        call->function = is_bulk ? QUEUE_F_ENQUEUE_BULK : QUEUE_F_ENQUEUE;
        call->input = is_bulk ? vector_of(simulation, moved) : moved->items[0];
        call->producer = value_natural(call->client);
    }
}

/* The first step reserves places for all the items, since it is too late to fail after that. */
static bool enqueue_next(SimulatedItems *contents, SimulatedCall *call) {
    const MovedItems *moved = call->progress;
    if (call->steps == 0) {
        call->fails = contents->held + contents->reserved + moved->count > MOST_HELD;
        if (call->fails)
            return true;
        contents->reserved += moved->count;
    }
    contents->reserved--;
    put_item(contents, moved->items[call->steps], call->client);
    return call->steps + 1 == moved->count;
}

static Value take_from_some_producer(Simulation *simulation, const SimulatedCall *call) {
    SimulatedItems *contents = simulation->object;
    uint32_t producer = contents->items[random_below(simulation, contents->held)].producer;
    uint32_t oldest = 0, newest = contents->held - 1;
    while (contents->items[oldest].producer != producer)
        oldest++;
    while (contents->items[newest].producer != producer)
        newest--;
    return take_item(contents, oldest != newest && injects_bug(simulation, call) ? newest : oldest);
}

static bool dequeue_next(Simulation *simulation, SimulatedCall *call) {
    const SimulatedItems *contents = simulation->object;
    MovedItems *moved = call->progress;
    bool is_bulk = call->function == QUEUE_F_DEQUEUE_BULK;
    if (contents->held) {
        moved->items[moved->count++] = take_from_some_producer(simulation, call);
        if (is_bulk && moved->count < value_as_integer(simulation->values, call->input))
            return false;
    }
    call->output = is_bulk ? vector_of(simulation, moved) : moved->items[0];
    return true;
}

static bool step(Simulation *simulation, SimulatedCall *call) {
    SimulatedItems *contents = simulation->object;
    if (call->function == QUEUE_F_ENQUEUE || call->function == QUEUE_F_ENQUEUE_BULK)
        return enqueue_next(contents, call);
    if (call->function != QUEUE_F_SIZE)
        return dequeue_next(simulation, call);
    call->output = value_natural(contents->held);
    return true;
}

/* ---- Planted bugs ---- */

/* Marks have a producer of their own, and so a sub-queue. */
static void act(Simulation *simulation, Mark gives, Mark gets, SimulatedCall *call) {
    Value item = value_of_mark(simulation, gives ? gives : gets);
    *call = planted_call(gives ? QUEUE_F_ENQUEUE : QUEUE_F_DEQUEUE, gives ? item : VALUE_NIL, item);
    call->producer = gives ? value_of_mark(simulation, MARK_1) : VALUE_ABSENT;
}

static const Bug *const bugs[] = {BUGS_OF_ITEMS, &bug_reordered_items, NULL};

const Simulator concurrent_queue_simulator = {.object_size = sizeof(SimulatedItems),
                                              .progress_size = sizeof(MovedItems),
                                              .choose = choose,
                                              .step = step,
                                              .bugs = bugs,
                                              .act = act};
