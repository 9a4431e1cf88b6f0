#include "solve/ordering/tally.h"

void tally_supply(Tally *tally, const Ordering *ordering, uint64_t kind, Word event) {
    uint64_t period = ordering->order.nodes.items[event].periods[EARLIER];
    tally->no_memory |= !ARRAY_PUSH(tally->marks, (TallyMark){kind, 2 * period, 0});
}

void tally_use_up(Tally *tally, const Ordering *ordering, uint64_t kind, Word event) {
    uint64_t period = ordering->order.nodes.items[event].periods[LATER];
    tally->no_memory |=
        !ARRAY_PUSH(tally->marks, (TallyMark){kind, 2 * period + 1, ordering->events.items[event].due});
}

static int by_kind_and_time(const void *a, const void *b) {
    const TallyMark *first = a, *second = b;
    if (first->kind != second->kind)
        return first->kind < second->kind ? -1 : 1;
    if (first->when != second->when)
        return first->when < second->when ? -1 : 1;
    return (first->due > second->due) - (first->due < second->due);
}

Time tally_finish(Tally *tally) {
    const TallyMark *marks = tally->marks.items;
    size_t count = tally->no_memory ? 0 : tally->marks.count;
    if (count)
        qsort(tally->marks.items, count, sizeof *marks, by_kind_and_time);
    Time wrong_by = TIME_NEVER;
    int64_t left = 0;
    for (size_t i = 0; i < count; i++) {
        left = i && marks[i].kind == marks[i - 1].kind ? left : 0;
        if (marks[i].when % 2 == 0)
            left++;
        else if (--left < 0)
            wrong_by = MIN(wrong_by, marks[i].due);
    }
    ARRAY_FREE(tally->marks);
    return wrong_by;
}
