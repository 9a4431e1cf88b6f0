/* The encoder's `ids` numbers the values, and an item is its value's number plus one. `other_ids` numbers the
 * producers. */
#include "models/concurrent_queue/concurrent_queue.h"
#include "models/concurrent_queue/lookahead.h"
#include "models/concurrent_queue/operands.h"
#include "models/encoder.h"

extern const KernelSet kernels_concurrent_queue;

/* A size that no state has, for results that no order could explain. */
#define IMPOSSIBLE_SIZE NONE

typedef struct {
    uint64_t offered; /* by all the enqueues */
    uint64_t claimed; /* by the crashed dequeues so far */
} ItemCounts;

/* Puts one value, or the values of a vector, in the pool. */
static Word put_items(Encoder *encoder, Value value, bool bulk, size_t *count) {
    *count = bulk ? value_count(encoder->values, value) : 1;
    Word offset = encoder_put(encoder, (Word)*count);
    for (size_t i = 0; i < *count && encoder_spend(encoder, 1); i++)
        encoder_put(encoder,
                    1 + index_add(&encoder->ids, bulk ? value_item(encoder->values, value, i) : value));
    return offset;
}

static void add_enqueue(Encoder *encoder, Visit visit) {
    size_t count;
    Word items = put_items(encoder, visit.value, visit.function == QUEUE_F_ENQUEUE_BULK, &count);
    Word producer = index_add(&encoder->other_ids, sub_queue_of(visit.operation));
    encoder_note_write(encoder, visit);
    Word traits = count == 0 ? TRAIT_READ_ONLY : count > 1 ? TRAIT_SUBSTEPS : 0;
    encoder_add(encoder, visit, (Action){QUEUE_ENQUEUE, producer, items, traits});
}

/* Unless operations are atomic, a crashed bulk dequeue may stop after any item. It is then the same as that
 * many crashed dequeues of one item, which need no slot. An earlier one of those can do all that a later one
 * can, so once there is one for every item, no more are needed. */
static void add_crashed_dequeue(Encoder *encoder, Visit visit, uint64_t most, ItemCounts *items) {
    bool atomic = encoder->problem->atomic, literal = encoder->fidelity == FIDELITY_LITERAL;
    most = MIN(most, items->offered - (atomic || literal ? 0 : items->claimed));
    items->claimed += most;
    if (most > 1 && (atomic || literal))
        encoder_add(encoder, visit, (Action){QUEUE_DEQUEUE_SOME, (Word)most, atomic, TRAIT_SUBSTEPS});
    else
        for (uint64_t i = 0; i < most && encoder_spend(encoder, 1); i++)
            encoder_add(encoder, visit, (Action){QUEUE_DEQUEUE_SOME, 1, 0, 0});
}

static void add_dequeue(Encoder *encoder, Visit visit, ItemCounts *counts) {
    bool bulk = visit.function == QUEUE_F_DEQUEUE_BULK;
    Value asked = visit.operation->input;
    int64_t most = !bulk                                   ? 1
                   : is_kind(encoder, asked, KIND_INTEGER) ? value_as_integer(encoder->values, asked)
                                                           : -1;
    if (most < 0) {
        encoder_bad_value(encoder, visit.operation, true, "the most items to take, such as 8");
    } else if (visit.crashed) {
        add_crashed_dequeue(encoder, visit, (uint64_t)most, counts);
    } else {
        size_t count;
        Word items = put_items(encoder, visit.value, bulk || visit.value == VALUE_NIL, &count);
        Action action = {QUEUE_DEQUEUE, count < (uint64_t)most, items,
                         most ? TRAIT_SUBSTEPS : TRAIT_READ_ONLY};
        encoder_add(encoder, visit,
                    count > (uint64_t)most ? (Action){QUEUE_SIZE, IMPOSSIBLE_SIZE, 0, TRAIT_SUBSTEPS}
                                           : action);
    }
}

static size_t count_items(Encoder *encoder, Visit bulk_enqueue) {
    size_t count = value_count(encoder->values, bulk_enqueue.value);
    for (size_t i = 0; i < count && encoder_spend(encoder, 1); i++)
        if (value_item(encoder->values, bulk_enqueue.value, i) == VALUE_NIL)
            encoder_nil_added(encoder, bulk_enqueue);
    return count;
}

/* Checks the shapes of values, and counts the items ever offered. */
static uint64_t survey(Encoder *encoder) {
    uint64_t enqueued = 0;
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        bool lists = visit.function == QUEUE_F_ENQUEUE_BULK ||
                     (visit.function == QUEUE_F_DEQUEUE_BULK && !visit.crashed);
        if (lists && !is_kind(encoder, visit.value, KIND_VECTOR))
            encoder_bad_value(encoder, visit.operation, false, "a vector of items, such as [1 2]");
        else if (visit.function == QUEUE_F_SIZE && !visit.crashed &&
                 !is_kind(encoder, visit.value, KIND_INTEGER))
            encoder_bad_value(encoder, visit.operation, false, "an integer");
        else if (visit.function == QUEUE_F_ENQUEUE_BULK)
            enqueued += count_items(encoder, visit);
        else if (visit.function == QUEUE_F_ENQUEUE && visit.value == VALUE_NIL)
            encoder_nil_added(encoder, visit);
        else
            enqueued += visit.function == QUEUE_F_ENQUEUE;
    }
    return enqueued;
}

static int64_t change_of(const Problem *problem, Action action) {
    if (action.f != QUEUE_ENQUEUE && action.f != QUEUE_DEQUEUE)
        return 0;
    return (action.f == QUEUE_ENQUEUE ? 1 : -1) * (int64_t)problem->pool.items[action.b];
}

static void encode_queue(Encoder *encoder) {
    for (int i = 0; i < QUEUE_PARAMETERS; i++)
        encoder_put(encoder, 0);
    ItemCounts counts = {.offered = survey(encoder)};
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        if (visit.function == QUEUE_F_ENQUEUE || visit.function == QUEUE_F_ENQUEUE_BULK) {
            add_enqueue(encoder, visit);
        } else if (visit.function != QUEUE_F_SIZE) {
            add_dequeue(encoder, visit, &counts);
        } else if (!visit.crashed) {
            uint64_t size = (uint64_t)value_as_integer(encoder->values, visit.value);
            encoder_add(encoder, visit,
                        (Action){QUEUE_SIZE, (Word)MIN(size, IMPOSSIBLE_SIZE), 0, TRAIT_SUBSTEPS});
        }
    }
    Problem *problem = encoder->problem;
    if (!encoder_works(encoder))
        return;
    Word capacity = most_held(problem, change_of);
    if (capacity == NONE) {
        encoder->no_memory = true;
        return;
    }
    Word producers = MAX((Word)encoder->other_ids.keys.count, 1U);
    problem->pool.items[QUEUE_PRODUCERS] = producers;
    problem->pool.items[QUEUE_CAPACITY] = capacity;
    problem->progress_words = 1 + producers;
    problem->beyond_limit = capacity >= QUEUE_RANGE_MASK;
    encoder_start(encoder, (size_t)producers + capacity + foresee_dequeues(encoder));
    encoder_name_ids(encoder);
}

static bool is_empty(const Values *values, Value value) {
    return value_kind(values, value) == KIND_VECTOR && value_count(values, value) == 0;
}

static void describe_queue(const Problem *problem, const Values *values, const Word *state, Text *text) {
    Word producers = problem->pool.items[QUEUE_PRODUCERS];
    const Word *item = state + producers;
    text_add(text, "[");
    for (Word producer = 0; producer < producers && text->length < LONGEST_DESCRIPTION; producer++)
        for (Word i = 0; i < state[producer] && text->length < LONGEST_DESCRIPTION; i++, item++) {
            text_add(text, i ? " " : item > state + producers ? " | " : "");
            quote_value(values, problem->names.items[*item - 1], text);
        }
    text_add(text, "]");
}

const Model model_concurrent_queue = {
    .info = {"concurrent-queue", ":enqueue v, :dequeue, :size, :enqueue-bulk [v ...], :dequeue-bulk M", "[]",
             "substep"},
    .functions = (const Function[]){[QUEUE_F_ENQUEUE] = {"enqueue", .adds_items = true},
                                    [QUEUE_F_DEQUEUE] = {"dequeue", .argument = ARGUMENT_NONE},
                                    [QUEUE_F_SIZE] = {"size", ARGUMENT_NONE, .reads_only = true},
                                    [QUEUE_F_ENQUEUE_BULK] = {"enqueue-bulk", .adds_items = true},
                                    [QUEUE_F_DEQUEUE_BULK] = {"dequeue-bulk", .has_own_result = true},
                                    {0}},
    .has_substeps = true,
    .kernels = &kernels_concurrent_queue,
    .initial_shape = "[], since every item needs a producer",
    .can_start_as = is_empty,
    .limit = "the queue may hold 65,535 items or more",
    .encode = encode_queue,
    .describe = describe_queue,
    .explainer = &concurrent_queue_explainer,
    .summarizer = &concurrent_queue_summarizer,
    .simulator = &concurrent_queue_simulator,
};
