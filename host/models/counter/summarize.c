/* A counter is one cell, named nil. Additions commute, so their order is never in doubt. */
#include "models/counter/counter.h"
#include "models/summarizer.h"

static bool adds(const Summarizing *work, const LiveOperation *live) {
    return function_index(work, live) == COUNTER_ADD && !has_failed(live);
}

static int64_t amount_of(const Summarizing *work, const LiveOperation *live) {
    return value_as_integer(work->values, value_used(&live->operation));
}

static void begin(Summarizing *work, ObjectState *state) {
    StateCell *cell = summary_cell(work, state, VALUE_NIL);
    if (cell)
        cell->value = work->rules->initial == VALUE_ABSENT ? value_natural(0) : work->rules->initial;
}

/* No sum in an order that was found overflows, or its problem would have been beyond the model's limit. */
static void advance(Summarizing *work, ObjectState *state, const TakenStep *steps, size_t count) {
    StateCell *cell = state->cells.items;
    uint64_t sum = (uint64_t)value_as_integer(work->values, cell->value);
    for (size_t i = 0; i < count; i++)
        sum += adds(work, &steps[i].live) ? (uint64_t)amount_of(work, &steps[i].live) : 0;
    cell->value = summary_checked(work, value_integer(work->values, (int64_t)sum));
}

static void resume(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                   Resumption *resumption) {
    (void)work, (void)next;
    resumption->initial = state_value(state, VALUE_NIL);
}

/* Without the reads that were called before the cut, nothing sees the additions that completed before it
 * except as their sum. */
static uint64_t abridge(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    size_t count = count_called_before(operations, cut), kept = 0;
    LiveOperation *total = NULL;
    int64_t sum = 0, next;
    for (size_t i = 0; i < count; i++) {
        const LiveOperation *live = &operations->items[i];
        if (!adds(work, live))
            continue;
        if (succeeded_before(live, cut) && !__builtin_add_overflow(sum, amount_of(work, live), &next)) {
            sum = next;
            if (total)
                continue;
            total = &operations->items[kept];
        }
        operations->items[kept++] = *live;
    }
    if (total)
        rewrite_live(total, total->operation.f, summary_checked(work, value_integer(work->values, sum)));
    remove_live_range(operations, kept, count);
    return cut;
}

const Summarizer counter_summarizer = {
    .begin = begin, .advance = advance, .resume = resume, .abridge = abridge};
