/* A mutex is one cell, named nil, which is true while it is held. */
#include "models/mutex/mutex.h"
#include "models/summarizer.h"

static void advance(Summarizing *work, ObjectState *state, const TakenStep *steps, size_t count) {
    StateCell *cell = summary_cell(work, state, VALUE_NIL);
    if (cell && count)
        cell->value =
            function_index(work, &steps[count - 1].live) == MUTEX_ACQUIRE ? VALUE_TRUE : VALUE_FALSE;
}

static void resume(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                   Resumption *resumption) {
    (void)work, (void)next;
    if (state_value(state, VALUE_NIL) != VALUE_ABSENT)
        resumption->initial = state_value(state, VALUE_NIL);
}

/* Numbers of operations that were called before the cut, by function. */
typedef struct {
    int64_t completed[2], under_way[2], crashed[2];
} Tally;

static Tally tally(const Summarizing *work, const LiveOperation *operations, size_t count, uint64_t cut) {
    Tally sum = {0};
    for (size_t i = 0; i < count; i++) {
        const LiveOperation *live = &operations[i];
        if (!has_failed(live))
            (has_crashed(live)             ? sum.crashed
             : succeeded_before(live, cut) ? sum.completed
                                           : sum.under_way)[function_index(work, live)]++;
    }
    return sum;
}

/* What has taken effect at the cut alternates, and could all happen at that instant. So the completed
 * acquires and releases cancel out, and the surplus is widened to reach the cut. Of that surplus, all that
 * neither the state nor an operation under way could account for has cancelled a crashed operation. */
static uint64_t abridge(Summarizing *work, LiveOperations *operations, uint64_t cut) {
    size_t count = count_called_before(operations, cut), kept = 0;
    Tally sum = tally(work, operations->items, count, cut);
    uint32_t more =
        sum.completed[MUTEX_ACQUIRE] > sum.completed[MUTEX_RELEASE] ? MUTEX_ACQUIRE : MUTEX_RELEASE;
    uint32_t fewer = more == MUTEX_ACQUIRE ? MUTEX_RELEASE : MUTEX_ACQUIRE;
    int64_t surplus = sum.completed[more] - sum.completed[fewer];
    bool may_go_first = (work->rules->initial == VALUE_TRUE) == (more == MUTEX_RELEASE);
    int64_t cancelled = MIN(MAX(surplus - may_go_first - sum.under_way[fewer], 0), sum.crashed[fewer]);
    surplus -= cancelled;
    for (size_t i = 0; i < count; i++) {
        LiveOperation live = operations->items[i];
        bool stays = !has_failed(&live);
        if (succeeded_before(&live, cut)) {
            stays = function_index(work, &live) == more && surplus-- > 0;
            live.completion.event = cut - 1;
        } else if (has_crashed(&live)) {
            stays = function_index(work, &live) == more || cancelled-- <= 0;
        }
        if (stays)
            operations->items[kept++] = live;
    }
    remove_live_range(operations, kept, count);
    return cut;
}

const Summarizer mutex_summarizer = {.advance = advance, .resume = resume, .abridge = abridge};
