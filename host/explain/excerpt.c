#include "explain/excerpt.h"

static bool constrains(const Rules *rules, const Operation *operation) {
    const Explainer *explainer = explainer_of(rules);
    if (explainer->constrains)
        return explainer->constrains(rules, operation);
    return operation->outcome == OUTCOME_OK || !changes_nothing(rules, operation);
}

static Time end_of(const Operation *operation) {
    return operation->outcome == OUTCOME_INFO ? TIME_NEVER : operation->completion;
}

/* A busy period lasts until no operation is open. Finds the end of the one that begins with an operation, and
 * returns the index of the first one after it. */
static uint32_t find_busy_period(const Object *object, uint32_t first, Time *end) {
    uint32_t next = first;
    for (*end = object->operations[first].call; next < object->count && object->operations[next].call <= *end;
         next++)
        *end = MAX(*end, end_of(&object->operations[next]));
    return next;
}

/* Without `chosen`, every operation that constrains the task. */
typedef struct {
    const Index *chosen;
    bool has_failed;
} Selection;

static bool is_failed_change(const Rules *rules, const Operation *operation) {
    const Function *function = operation->outcome == OUTCOME_FAIL ? function_of(rules, operation) : NULL;
    return function && !function->reads_only;
}

static void add_object(const Rechecker *rechecker, uint32_t index, Selection selection, Excerpt *excerpt) {
    const Rules *rules = &rechecker->rules;
    const Object *object = &rechecker->objects[index];
    Time begin = 0, end = 0;
    for (uint32_t i = 0, next_period = 0; i < object->count; i++) {
        const Operation *operation = &object->operations[i];
        if (rules->condition != CONDITION_QUIESCENT) {
            begin = operation->call;
            end = rules->condition == CONDITION_SERIALIZABLE ? TIME_NEVER : end_of(operation);
            /* Program order is the order of calls, even where a process's intervals touch. */
            if (rules->condition == CONDITION_SEQUENTIAL && end != TIME_NEVER)
                end = begin;
        } else if (i == next_period) {
            begin = operation->call;
            next_period = find_busy_period(object, i, &end);
        }
        ExcerptEntry entry = {.operation = *operation,
                              .id = {index, i},
                              .group = has_one_group(rules) ? VALUE_NIL : operation->process,
                              .begin = begin,
                              .end = end,
                              .has_failed = selection.has_failed && is_failed_change(rules, operation),
                              .wanted = true};
        if (entry.has_failed)
            entry.operation.outcome = OUTCOME_INFO;
        if (selection.chosen ? index_find(selection.chosen, pair_key(index, i)) != INDEX_MISSING
                             : entry.has_failed || constrains(rules, operation))
            excerpt->items[excerpt->count++] = entry;
    }
}

static int by_call(const void *a, const void *b) {
    Time first = ((const ExcerptEntry *)a)->operation.call,
         second = ((const ExcerptEntry *)b)->operation.call;
    return (first > second) - (first < second);
}

bool excerpt_reserve(Rechecker *rechecker, Excerpt *excerpt, size_t count) {
    return count <= excerpt->capacity || (rechecker_afford(rechecker, count * sizeof(ExcerptEntry)) &&
                                          rechecker_require(rechecker, ARRAY_RESERVE(*excerpt, count)));
}

/* There are at most `count`. */
static bool fill(Rechecker *rechecker, Selection selection, size_t count, Excerpt *excerpt) {
    excerpt->count = 0;
    if (!excerpt_reserve(rechecker, excerpt, count))
        return false;
    for (uint32_t i = 0; i < rechecker->object_count; i++)
        add_object(rechecker, i, selection, excerpt);
    if (rechecker->object_count > 1)
        qsort(excerpt->items, excerpt->count, sizeof(ExcerptEntry), by_call);
    return true;
}

static size_t room_for_all(const Rechecker *rechecker) {
    size_t count = 1;
    for (uint32_t i = 0; i < rechecker->object_count; i++)
        count += rechecker->objects[i].count;
    return count;
}

bool excerpt_whole(Rechecker *rechecker, Excerpt *excerpt) {
    return fill(rechecker, (Selection){0}, room_for_all(rechecker), excerpt);
}

bool excerpt_with_failed(Rechecker *rechecker, Excerpt *excerpt) {
    return fill(rechecker, (Selection){.has_failed = true}, room_for_all(rechecker), excerpt);
}

bool excerpt_of(Rechecker *rechecker, const Index *chosen, Excerpt *excerpt) {
    return fill(rechecker, (Selection){.chosen = chosen}, chosen->keys.count, excerpt);
}

bool excerpt_copy(Rechecker *rechecker, const Excerpt *from, Excerpt *to) {
    if (!excerpt_reserve(rechecker, to, from->count))
        return false;
    to->count = from->count;
    for (size_t i = 0; i < from->count; i++)
        to->items[i] = from->items[i];
    return true;
}

bool weaken_entry(const Rules *rules, ExcerptEntry *entry) {
    Operation *operation = &entry->operation;
    if (entry->only_reads || changes_nothing(rules, operation))
        return false;
    /* A crashed operation goes by its input, which must then be the value that the completion gave. */
    const Function *function = function_of(rules, operation);
    if (!function->has_own_result && function->argument != ARGUMENT_NONE)
        operation->input = value_used_by(function, operation);
    if (!explainer_of(rules)->keeps_results)
        operation->output = VALUE_NIL;
    else if (operation->output == VALUE_NIL)
        operation->output = VALUE_ABSENT; /* see known_result */
    operation->outcome = OUTCOME_INFO;
    entry->end = TIME_NEVER;
    entry->changes |= CHANGE_WEAKENED;
    return true;
}

bool excerpt_until(Rechecker *rechecker, const Excerpt *from, Time time, Excerpt *to) {
    /* Without real time, what is invoked later may still take effect earlier. */
    Time last_begin = splits_by_object(rechecker->rules.condition) ? time : TIME_NEVER;
    size_t count = 0;
    while (count < from->count && from->items[count].begin <= last_begin)
        count++;
    to->count = 0;
    if (!excerpt_reserve(rechecker, to, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        ExcerptEntry entry = from->items[i];
        if (is_crashed(&entry) || entry.operation.completion <= time ||
            weaken_entry(&rechecker->rules, &entry))
            to->items[to->count++] = entry;
    }
    return true;
}

uint32_t index_in_excerpt(const Excerpt *excerpt, OperationId id) {
    uint32_t index = (uint32_t)excerpt->count - 1;
    while (index && (excerpt->items[index].id.object != id.object ||
                     excerpt->items[index].id.operation != id.operation))
        index--;
    return index;
}

uint32_t index_of_call(const Excerpt *excerpt, Time call) {
    ExcerptEntry wanted = {.operation = {.call = call}};
    const ExcerptEntry *found = bsearch(&wanted, excerpt->items, excerpt->count, sizeof wanted, by_call);
    return found ? (uint32_t)(found - excerpt->items) : 0;
}

bool find_effects(Rechecker *rechecker, const Excerpt *excerpt, Effects *effects) {
    enum { BYTES_PER_EFFECT = 2 * sizeof(Effect), FEW_EFFECTS = 1 << 12 };
    /* Measuring takes longer than filling a short list does. One that was filled before has its memory. */
    effects->most = MAX(effects->list.count, (size_t)FEW_EFFECTS);
    if (effects_fill(effects, &rechecker->rules, excerpt))
        return true;
    effects->most += rechecker_room(rechecker) / BYTES_PER_EFFECT;
    return rechecker_require(rechecker, effects_fill(effects, &rechecker->rules, excerpt));
}
