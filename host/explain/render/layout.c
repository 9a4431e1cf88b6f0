#include "explain/render/layout.h"

static int by_time(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static uint32_t column_of(const TimelineLayout *layout, uint64_t time) {
    const uint64_t *found =
        bsearch(&time, layout->columns.items + 1, layout->columns.count - 1, sizeof time, by_time);
    assert(found);
    return (uint32_t)(found - layout->columns.items);
}

static void assign_columns(TimelineLayout *layout) {
    if (layout->failed || !ARRAY_RESERVE(layout->columns, 2 * layout->bars.count + 2)) {
        layout_free(layout);
        layout->failed = true;
        return;
    }
    uint64_t *times = layout->columns.items;
    size_t count = 0;
    times[count++] = 0;
    for (size_t i = 0; i < layout->bars.count; i++) {
        const Operation *operation = layout->bars.items[i].operation;
        times[count++] = operation->call;
        if (operation->completion != TIME_NEVER)
            times[count++] = operation->completion;
    }
    times[count++] = TIME_NEVER;
    sort_keys(times, layout->columns.count = count);
    for (size_t i = 0; i < layout->bars.count; i++) {
        Bar *bar = &layout->bars.items[i];
        bar->first = column_of(layout, bar->operation->call);
        bar->last = column_of(layout, bar->operation->completion);
    }
}

static void add_bar(const Explanation *explanation, const ExcerptEntry *entry, TimelineLayout *layout) {
    const Operation *operation = rechecker_operation(&explanation->rechecker, entry->id);
    bool is_failing = explanation->diagnosis.is_located && operation->completion == explanation->time;
    layout->failed |= !ARRAY_PUSH(layout->bars, (Bar){entry->id, operation, entry, is_failing, 0, 0});
}

void layout_of_counterexample(const Explanation *explanation, size_t most, TimelineLayout *layout) {
    const Excerpt *minimal = &explanation->diagnosis.minimal;
    layout->is_anomaly = explanation->diagnosis.anomaly.name;
    for (size_t i = 0; i < minimal->count; i++)
        if (i + most >= minimal->count || minimal->items[i].operation.completion == explanation->time)
            add_bar(explanation, &minimal->items[i], layout);
    assign_columns(layout);
}

void layout_free(TimelineLayout *layout) {
    ARRAY_FREE(layout->bars);
    ARRAY_FREE(layout->columns);
}

const Operation *shown_operation(const Bar *bar) {
    bool rewritten = bar->entry->changes & (CHANGE_NARROWED | CHANGE_ABRIDGED);
    return rewritten ? &bar->entry->operation : bar->operation;
}
