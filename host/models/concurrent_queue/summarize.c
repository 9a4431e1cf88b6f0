/* The state is a vector that has each item after its producer, with each producer's items in order. */
#include "models/abridge_items.h"
#include "models/concurrent_queue/concurrent_queue.h"
#include "models/concurrent_queue/operands.h"

static bool enqueues(uint32_t function) {
    return function == QUEUE_F_ENQUEUE || function == QUEUE_F_ENQUEUE_BULK;
}

/* The producers are numbered as the encoder numbers them. */
static Value read_state(Summarizing *work, const Problem *problem, const Object *object, const Word *state) {
    Index *producers = &work->indexes[0];
    index_clear(producers);
    for (const Operation *operation = object->operations; operation < object->operations + object->count;
         operation++)
        if (operation->outcome != OUTCOME_FAIL && enqueues(rules_function(work->rules, operation->f)))
            index_add(producers, sub_queue_of(operation));
    const Word *item = state + problem->pool.items[QUEUE_PRODUCERS];
    work->items.count = 0;
    for (size_t producer = 0; producer < producers->keys.count; producer++)
        for (Word i = 0; i < state[producer]; i++) {
            summary_add_item(work, (Value)producers->keys.items[producer]);
            summary_add_item(work, problem->names.items[*item++ - 1]);
        }
    return producers->failed ? VALUE_ABSENT : summary_of_items(work, KIND_VECTOR);
}

static void resume(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                   Resumption *resumption) {
    (void)next;
    Value held = state_value(state, VALUE_NIL);
    for (size_t i = 0; held != VALUE_ABSENT && i < value_count(work->values, held); i += 2) {
        LiveOperation *enqueue =
            resume_with(work, resumption, QUEUE_F_ENQUEUE, value_item(work->values, held, i + 1));
        if (enqueue)
            enqueue->operation.producer = value_item(work->values, held, i);
    }
}

static ItemAccess access_of(const Summarizing *work, const LiveOperation *live) {
    uint32_t function = function_index(work, live);
    ItemAccess access = {ITEMS_REMOVED, live_value(work, live),
                         function == QUEUE_F_ENQUEUE_BULK || function == QUEUE_F_DEQUEUE_BULK,
                         function == QUEUE_F_DEQUEUE_BULK};
    if (enqueues(function))
        access.kind = ITEMS_ADDED;
    else if (function != QUEUE_F_SIZE && has_crashed(live))
        access.kind = ITEMS_UNKNOWN;
    else if (function == QUEUE_F_SIZE || access.items == VALUE_NIL)
        access.kind = ITEMS_SEEN;
    return access;
}

static uint64_t abridge(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    return abridge_items(work, operations, cut, access_of);
}

const Summarizer concurrent_queue_summarizer = {
    .read_state = read_state, .resume = resume, .abridge = abridge};
