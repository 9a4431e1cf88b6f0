#include "solve/rungs/matching/schedule.h"

#include "base/index.h"

#include <assert.h>
#include <string.h>

enum { WORD_BITS = 32 };

/* ---- Building ---- */

typedef struct {
    Words free; /* those that have been given back */
    Word count; /* that were ever taken */
} Slots;

static Word take_slot(Slots *slots) {
    return slots->free.count ? slots->free.items[--slots->free.count] : slots->count++;
}

static int by_due(const void *a, const void *b) {
    Time first = ((const Scheduled *)a)->due, second = ((const Scheduled *)b)->due;
    return (first > second) - (first < second);
}

static bool gather(Schedule *schedule, const ContainerHistory *history, bool of_additions) {
    const Access *accesses = schedule->accesses = history->accesses.items;
    for (Word first = 0, last = 0; first < history->accesses.count; first = ++last) {
        while (precedes_next(history, last))
            last++;
        Scheduled operation = {accesses[first].call,
                               accesses[last].completion,
                               first,
                               last - first + 1,
                               NONE,
                               NONE,
                               NONE,
                               TIME_NEVER};
        if (operation.due != TIME_NEVER && (accesses[first].kind == ACCESS_ADD) == of_additions &&
            !ARRAY_PUSH(schedule->operations, operation))
            return false;
    }
    if (schedule->operations.count)
        qsort(schedule->operations.items, schedule->operations.count, sizeof(Scheduled), by_due);
    return true;
}

static bool link_equals(Schedule *schedule, Word value_count) {
    Words latest = {0}; /* by value */
    if (!words_fill(&latest, value_count, NONE))
        return false;
    for (Word i = 0; i < schedule->operations.count; i++) {
        Scheduled *operation = &schedule->operations.items[i];
        const Access *access = &schedule->accesses[operation->access];
        if (operation->steps == 1 && (access->kind == ACCESS_ADD || access->kind == ACCESS_REMOVE)) {
            operation->previous_equal = latest.items[access->value];
            latest.items[access->value] = i;
        }
    }
    for (size_t i = schedule->operations.count; i-- > 0;) {
        const Scheduled *operation = &schedule->operations.items[i];
        if (operation->previous_equal != NONE)
            schedule->operations.items[operation->previous_equal].next_equal_call =
                MIN(operation->call, operation->next_equal_call);
    }
    ARRAY_FREE(latest);
    return true;
}

/* Goes through the operations in order of time. `by_call` has each one's call and index, sorted. The
 * operations that are open are the last list, less its first, and those called since. */
static bool list_open(Schedule *schedule, const uint64_t *by_call, Slots *slots, Slots *drains,
                      size_t most_listed) {
    Words *open = &schedule->open;
    size_t count = schedule->operations.count, called = 0;
    for (Word due = 0; due < count; due++) {
        Scheduled *operations = schedule->operations.items;
        size_t start = open->count, left = called - due;
        if (start + left > most_listed || !ARRAY_RESIZE(*open, start + left) ||
            !ARRAY_PUSH(schedule->open_starts, (Word)start))
            return false;
        for (size_t i = 0; i < left; i++)
            open->items[start + i] = open->items[start - left + i];
        for (; called < count && by_call[called] >> 32 < operations[due].due; called++) {
            Scheduled *operation = &operations[(Word)by_call[called]];
            operation->slot = take_slot(slots);
            operation->progress = operation->steps > 1 ? take_slot(drains) : NONE;
            if (!ARRAY_PUSH(*open, (Word)by_call[called]))
                return false;
        }
        if (open->count > start + left)
            words_sort(open->items + start, open->count - start);
        assert(open->items[start] == due);
        if (!ARRAY_PUSH(slots->free, operations[due].slot) ||
            (operations[due].steps > 1 && !ARRAY_PUSH(drains->free, operations[due].progress)))
            return false;
    }
    return ARRAY_PUSH(schedule->open_starts, (Word)open->count);
}

bool schedule_fill(Schedule *schedule, const ContainerHistory *history, bool of_additions,
                   size_t most_listed) {
    if (!gather(schedule, history, of_additions) || !link_equals(schedule, history->value_count))
        return false;
    size_t count = schedule->operations.count;
    uint64_t *by_call = malloc((count + 1) * sizeof *by_call);
    if (!by_call)
        return false;
    for (Word i = 0; i < count; i++)
        by_call[i] = pair_key(schedule->operations.items[i].call, i);
    sort_keys(by_call, count);
    Slots slots = {0}, drains = {0};
    bool ok = list_open(schedule, by_call, &slots, &drains, most_listed);
    Word first_progress = 1 + (slots.count + WORD_BITS - 1) / WORD_BITS;
    for (size_t i = 0; i < count; i++)
        if (schedule->operations.items[i].progress != NONE)
            schedule->operations.items[i].progress += first_progress;
    schedule->position_words = first_progress + drains.count;
    schedule->most_open = slots.count;
    free(by_call);
    ARRAY_FREE(slots.free);
    ARRAY_FREE(drains.free);
    return ok;
}

void schedule_free(Schedule *schedule) {
    ARRAY_FREE(schedule->operations);
    ARRAY_FREE(schedule->open_starts);
    ARRAY_FREE(schedule->open);
}

/* ---- Positions ---- */

static bool has_slot(const Word *position, Word slot) {
    return position[1 + slot / WORD_BITS] >> slot % WORD_BITS & 1;
}
static void flip_slot(Word *position, Word slot) { position[1 + slot / WORD_BITS] ^= 1U << slot % WORD_BITS; }

/* A slot is reused only by an operation that is called after its last one was due, and so after the position
 * has moved past that one. */
void schedule_take(const Schedule *schedule, Word *position, Word operation) {
    const Scheduled *operations = schedule->operations.items, *taken = &operations[operation];
    assert(operation >= position[0] && taken->call < schedule_due(schedule, position) &&
           !has_slot(position, taken->slot));
    if (taken->steps > 1) {
        if (++position[taken->progress] < taken->steps)
            return;
        position[taken->progress] = 0;
    }
    flip_slot(position, taken->slot);
    while (!schedule_is_over(schedule, position) && has_slot(position, operations[position[0]].slot))
        flip_slot(position, operations[position[0]++].slot);
}

bool schedule_is_next_of_value(const Schedule *schedule, const Word *position, Word operation) {
    const Scheduled *operations = schedule->operations.items;
    for (Word i = operations[operation].previous_equal; i != NONE && i >= position[0];
         i = operations[i].previous_equal)
        if (operations[i].call > schedule_due(schedule, position) || !has_slot(position, operations[i].slot))
            return false;
    return true;
}

/* ---- Moves ---- */

/* A list has either additions or the rest, and only an empty result has the value 0. */
static size_t place_of(Word kind, Word value) { return 2 * (size_t)value + (kind == ACCESS_PEEK); }

bool moves_reserve(Moves *moves, const Schedule *schedule, Word value_count) {
    return ARRAY_RESERVE(moves->list, schedule->most_open) &&
           words_fill(&moves->places, 2 * (size_t)value_count, 0);
}

void moves_free(Moves *moves) {
    ARRAY_FREE(moves->list);
    ARRAY_FREE(moves->places);
}

const Move *moves_find(const Moves *moves, AccessKind kind, Word value) {
    Word index = moves->places.items[place_of(kind, value)];
    bool is_listed = index < moves->list.count && moves->list.items[index].kind == kind &&
                     moves->list.items[index].value == value;
    return is_listed ? &moves->list.items[index] : NULL;
}

void moves_list(Moves *moves, const Schedule *schedule, const Word *position, Time horizon) {
    assert(horizon <= schedule_due(schedule, position));
    moves->list.count = 0;
    if (schedule_is_over(schedule, position))
        return;
    const Word *starts = schedule->open_starts.items + position[0];
    for (Word i = starts[0]; i < starts[1]; i++) {
        const Scheduled *operation = &schedule->operations.items[schedule->open.items[i]];
        if (operation->call > horizon || has_slot(position, operation->slot))
            continue;
        bool is_of_drain = operation->steps > 1;
        Word index = operation->access + (is_of_drain ? position[operation->progress] : 0);
        const Access *access = &schedule->accesses[index];
        const Move *first = moves_find(moves, access->kind, access->value);
        Word twin = first && !first->is_of_drain && !is_of_drain ? (Word)(first - moves->list.items) : NONE;
        if (!first)
            moves->places.items[place_of(access->kind, access->value)] = (Word)moves->list.count;
        moves->list.items[moves->list.count++] = (Move){
            schedule->open.items[i], index, access->kind, access->value, operation->call, is_of_drain, twin};
    }
}
