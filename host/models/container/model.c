/* A container's state is its items, as numbers. All the values that no result shows can be one item,
 * UNSEEN_ITEM, since nothing tells them apart; that makes many states equal.
 *
 * A drain is not atomic under any condition, since no client can make it so. */
#include "models/container/container.h"
#include "models/container/operands.h"
#include "models/encoder.h"

extern const KernelSet kernels_container;

enum { UNSEEN_ITEM = 1, FIRST_ITEM };

typedef struct {
    int64_t number;
    Value value;
} Priority;

static int by_number(const void *a, const void *b) {
    int64_t first = ((const Priority *)a)->number, second = ((const Priority *)b)->number;
    return (first > second) - (first < second);
}

/* Numbers the values again, least first, so that the step can compare priorities by number. */
static void rank_values(Encoder *encoder) {
    size_t count = encoder->ids.keys.count;
    Priority *priorities = malloc((count + 1) * sizeof *priorities);
    if (!priorities) {
        encoder->no_memory = true;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        Value value = (Value)encoder->ids.keys.items[i];
        priorities[i] = (Priority){value_as_integer(encoder->values, value), value};
    }
    qsort(priorities, count, sizeof *priorities, by_number);
    index_clear(&encoder->ids);
    for (size_t i = 0; i < count; i++)
        index_add(&encoder->ids, priorities[i].value);
    free(priorities);
}

/* The items that an operation is known to have added, removed or seen. */
static size_t count_items(const Encoder *encoder, Visit visit) {
    if (visit.function == CONTAINER_F_ADD)
        return 1;
    if (visit.crashed || visit.value == VALUE_NIL)
        return 0;
    return visit.function == CONTAINER_F_DRAIN ? value_count(encoder->values, visit.value) : 1;
}

static Value item_at(const Encoder *encoder, Visit visit, size_t index) {
    return visit.function == CONTAINER_F_DRAIN ? value_item(encoder->values, visit.value, index)
                                               : visit.value;
}

static bool is_vector_of_items(const Values *values, Value value) {
    for (size_t i = 0; i < value_count(values, value); i++)
        if (value_item(values, value, i) == VALUE_NIL)
            return false;
    return value_kind(values, value) == KIND_VECTOR;
}

static bool is_vector_of_integers(const Values *values, Value value) {
    for (size_t i = 0; i < value_count(values, value); i++)
        if (value_kind(values, value_item(values, value, i)) != KIND_INTEGER)
            return false;
    return value_kind(values, value) == KIND_VECTOR;
}

/* If the value is not one that the operation may have, makes that the encoder's fault. */
static bool check_value(Encoder *encoder, Visit visit, bool ranked) {
    const char *expected = NULL;
    if (visit.function == CONTAINER_F_ADD && visit.value == VALUE_NIL)
        encoder_nil_added(encoder, visit);
    else if (visit.function != CONTAINER_F_ADD && (visit.crashed || visit.value == VALUE_NIL))
        return true;
    else if (visit.function != CONTAINER_F_DRAIN)
        expected =
            ranked && !is_kind(encoder, visit.value, KIND_INTEGER) ? "an integer of at most 64 bits" : NULL;
    else if (!(ranked ? is_vector_of_integers : is_vector_of_items)(encoder->values, visit.value))
        expected = ranked ? "a vector of the integers that it took, in order"
                          : "a vector of the items that it took, in order and without nil";
    if (expected)
        encoder_bad_value(encoder, visit.operation, false, expected);
    return encoder_works(encoder);
}

static void number_values(Encoder *encoder, Value initial, bool ranked) {
    for (size_t i = 0; i < value_count(encoder->values, initial); i++)
        index_add(&encoder->ids, value_item(encoder->values, initial, i));
    for (Visit visit = {0}; ranked && encoder_next(encoder, &visit) && check_value(encoder, visit, true);)
        for (size_t i = 0; i < count_items(encoder, visit) && encoder_spend(encoder, 1); i++)
            index_add(&encoder->ids, item_at(encoder, visit, i));
    if (ranked && encoder_works(encoder))
        rank_values(encoder);
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        bool is_plain = visit.function != CONTAINER_F_DRAIN && visit.value != VALUE_NIL;
        if ((!is_plain && !check_value(encoder, visit, ranked)) || visit.function == CONTAINER_F_ADD)
            continue;
        size_t count = count_items(encoder, visit);
        for (size_t i = 0; i < count && (is_plain || encoder_spend(encoder, 1)); i++)
            encoder_see(encoder, index_add(&encoder->ids, item_at(encoder, visit, i)), visit);
    }
}

/* A priority queue never merges the unseen values, since their order still matters. An unordered queue always
 * does: a witness names a crashed removal's item by its place among the sorted items, so the encoding that
 * replays it must sort as the one that found it did. */
static Word item_of(const Encoder *encoder, uint32_t id) {
    Word discipline = encoder->rules->model->variant;
    bool merges = discipline == DISCIPLINE_UNORDERED ||
                  (discipline != DISCIPLINE_PRIORITY && encoder->fidelity == FIDELITY_PRUNED);
    return merges && !encoder_seen_until(encoder, id) ? UNSEEN_ITEM : FIRST_ITEM + id;
}

static void encode_start(Encoder *encoder, Value initial) {
    Problem *problem = encoder->problem;
    size_t count = value_count(encoder->values, initial);
    encoder_start(encoder, 1 + count);
    if (!encoder_works(encoder))
        return;
    problem->start.items[0] = (Word)count;
    for (size_t i = 0; i < count; i++)
        problem->start.items[1 + i] =
            item_of(encoder, index_find(&encoder->ids, value_item(encoder->values, initial, i)));
    if (encoder->rules->model->variant >= DISCIPLINE_PRIORITY)
        words_sort(problem->start.items + 1, count);
}

static Access access_of(const Problem *problem, const Entry *entry) {
    static const AccessKind kinds[] = {
        [CONTAINER_ADD] = ACCESS_ADD,           [CONTAINER_REMOVE] = ACCESS_REMOVE,
        [CONTAINER_REMOVE_ANY] = ACCESS_REMOVE, [CONTAINER_EMPTY] = ACCESS_EMPTY,
        [CONTAINER_PEEK] = ACCESS_PEEK,         [CONTAINER_DRAIN] = ACCESS_DRAIN,
        [CONTAINER_DRAIN_ANY] = ACCESS_DRAIN};
    (void)problem;
    Action action = entry->action;
    return (Access){entry->call, entry_completion(entry), kinds[action.f], action.a, action.b};
}

static void encode_drain(Encoder *encoder, Visit visit) {
    Problem *problem = encoder->problem;
    Action action = {CONTAINER_DRAIN_ANY, 0, 0, TRAIT_SUBSTEPS};
    if (!visit.crashed)
        action = (Action){CONTAINER_DRAIN, (Word)problem->pool.count, (Word)count_items(encoder, visit),
                          TRAIT_SUBSTEPS};
    for (size_t i = 0; i < action.b && encoder_spend(encoder, 1); i++)
        encoder_put(encoder, item_of(encoder, index_find(&encoder->ids, item_at(encoder, visit, i))));
    problem->atomic = false;
    problem->progress_words = 1;
    encoder_add(encoder, visit, action);
}

/* Any operation but a drain that took, or may have taken, an item. */
static void encode_single(Encoder *encoder, Visit visit) {
    static const Action actions[] = {[CONTAINER_F_ADD] = {.f = CONTAINER_ADD},
                                     [CONTAINER_F_REMOVE] = {.f = CONTAINER_REMOVE},
                                     [CONTAINER_F_PEEK] = {.f = CONTAINER_PEEK, .traits = TRAIT_READ_ONLY}};
    if (!count_items(encoder, visit)) {
        bool removes = visit.crashed && visit.function == CONTAINER_F_REMOVE;
        encoder_add(encoder, visit,
                    removes ? (Action){CONTAINER_REMOVE_ANY, 0, 0, 0}
                            : (Action){CONTAINER_EMPTY, 0, 0, TRAIT_READ_ONLY});
        return;
    }
    uint32_t id = index_add(&encoder->ids, visit.value);
    Action action = actions[visit.function];
    action.a = item_of(encoder, id);
    if (visit.function == CONTAINER_F_ADD)
        encoder_note_write(encoder, visit);
    encoder_add_until(encoder, visit, action, encoder_seen_until(encoder, id));
}

/* A crashed drain can do all that any later removal or drain that crashed could. */
static void encode_operations(Encoder *encoder) {
    bool may_take_all = false;
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        bool drains = visit.function == CONTAINER_F_DRAIN;
        if (may_take_all && visit.crashed && visit.function != CONTAINER_F_ADD)
            continue;
        if (drains && (visit.crashed || count_items(encoder, visit)))
            encode_drain(encoder, visit);
        else
            encode_single(encoder, visit);
        may_take_all |= drains && visit.crashed && encoder->fidelity == FIDELITY_PRUNED;
    }
}

static void encode_container(Encoder *encoder) {
    static const Monitor monitors[] = {[DISCIPLINE_FIFO] = MONITOR_FIFO_QUEUE,
                                       [DISCIPLINE_STACK] = MONITOR_STACK,
                                       [DISCIPLINE_PRIORITY] = MONITOR_PRIORITY_QUEUE,
                                       [DISCIPLINE_UNORDERED] = MONITOR_UNORDERED_QUEUE};
    Word discipline = encoder->rules->model->variant;
    Value initial = initial_or_nil(encoder->rules);
    encoder->problem->monitor = monitors[discipline];
    encoder->problem->access_of = access_of;
    encoder_put(encoder, discipline);
    encoder_put(encoder, 0); /* the capacity, which size_state fills in */
    number_values(encoder, initial, discipline == DISCIPLINE_PRIORITY);
    encode_start(encoder, initial);
    encode_operations(encoder);
    encoder_name_ids(encoder);
}

static int64_t change_of(const Problem *problem, Action action) {
    (void)problem;
    if (action.f == CONTAINER_DRAIN)
        return -(int64_t)action.b;
    return (action.f == CONTAINER_ADD) - (action.f == CONTAINER_REMOVE);
}

/* Gives the state a word for the most items that any order can hold. */
static bool size_state(Problem *problem, bool may_prune) {
    (void)may_prune;
    Word more = most_held(problem, change_of);
    if (more == NONE)
        return false;
    problem->pool.items[CONTAINER_CAPACITY] = problem->start.items[0] + more;
    for (Word i = 0; i < more; i++)
        if (!ARRAY_PUSH(problem->start, 0))
            return false;
    return true;
}

static void describe_container(const Problem *problem, const Values *values, const Word *state, Text *text) {
    text_add(text, "[");
    for (Word i = 1; i <= state[0] && text->length < LONGEST_DESCRIPTION; i++) {
        text_add(text, i > 1 ? " " : "");
        if (state[i] == UNSEEN_ITEM)
            text_add(text, "_");
        else
            quote_value(values, problem->names.items[state[i] - FIRST_ITEM], text);
    }
    text_add(text, "]");
}

static const Function queue_functions[] = {[CONTAINER_F_ADD] = {"enqueue", .adds_items = true},
                                           [CONTAINER_F_REMOVE] = {"dequeue", .argument = ARGUMENT_NONE},
                                           [CONTAINER_F_PEEK] = {"peek", ARGUMENT_NONE, .reads_only = true},
                                           [CONTAINER_F_DRAIN] = {"drain", .argument = ARGUMENT_NONE},
                                           {0}};
static const Function stack_functions[] = {[CONTAINER_F_ADD] = {"push", .adds_items = true},
                                           [CONTAINER_F_REMOVE] = {"pop", .argument = ARGUMENT_NONE},
                                           [CONTAINER_F_PEEK] = {"peek", ARGUMENT_NONE, .reads_only = true},
                                           {0}};

#define SHARED_BY_CONTAINERS                                                                                 \
    .kernels = &kernels_container, .encode = encode_container, .prepare = size_state,                        \
    .describe = describe_container, .explainer = &container_explainer, .summarizer = &container_summarizer

const Model model_fifo_queue = {
    .info = {"fifo-queue", ":enqueue v, :dequeue", "[]", "linearizable"},
    .functions = queue_functions,
    .variant = DISCIPLINE_FIFO,
    .can_start_as = is_vector_of_items,
    .initial_shape = "a vector with no nil in it, head first",
    .simulator = &fifo_queue_simulator,
    SHARED_BY_CONTAINERS,
};

const Model model_unordered_queue = {
    .info = {"unordered-queue", ":enqueue v, :dequeue", "[]", "linearizable"},
    .functions = queue_functions,
    .variant = DISCIPLINE_UNORDERED,
    .can_start_as = is_vector_of_items,
    .initial_shape = "a vector with no nil in it",
    .simulator = &unordered_queue_simulator,
    SHARED_BY_CONTAINERS,
};

const Model model_priority_queue = {
    .info = {"priority-queue", ":enqueue n, :dequeue", "[]", "linearizable"},
    .functions = queue_functions,
    .variant = DISCIPLINE_PRIORITY,
    .can_start_as = is_vector_of_integers,
    .initial_shape = "a vector of integers",
    .simulator = &priority_queue_simulator,
    SHARED_BY_CONTAINERS,
};

const Model model_stack = {
    .info = {"stack", ":push v, :pop", "[]", "linearizable"},
    .functions = stack_functions,
    .variant = DISCIPLINE_STACK,
    .can_start_as = is_vector_of_items,
    .initial_shape = "a vector with no nil in it, top last",
    .simulator = &stack_simulator,
    SHARED_BY_CONTAINERS,
};
