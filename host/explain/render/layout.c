#include "explain/render/layout.h"

#define LEFT_EDGE UINT64_C(0)
#define RIGHT_EDGE UINT64_MAX

/* Steps sort after the event that they follow, in their own order. */
static uint64_t column_key(Time time, size_t step) { return pair_key(time, (uint32_t)step + 1); }

static uint64_t event_key(const TimelineLayout *layout, Time time) {
    return time < layout->from                       ? LEFT_EDGE
           : time > layout->to || time == TIME_NEVER ? RIGHT_EDGE
                                                     : column_key(time, 0);
}

static int by_key(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static uint32_t column_of(const TimelineLayout *layout, uint64_t key) {
    const uint64_t *found = bsearch(&key, layout->columns.items, layout->columns.count, sizeof key, by_key);
    return found ? (uint32_t)(found - layout->columns.items) : 0;
}

uint32_t event_column(const TimelineLayout *layout, Time time) {
    return column_of(layout, event_key(layout, time));
}

uint32_t step_column(const TimelineLayout *layout, const ShownOrder *order, size_t step) {
    return column_of(layout, column_key(order->steps.items[step].after, step + 1));
}

static void add_column(TimelineLayout *layout, uint64_t key) {
    if (key != LEFT_EDGE && key != RIGHT_EDGE)
        layout->failed |= !ARRAY_PUSH(layout->columns, key);
}

static void assign_columns(const Explanation *explanation, TimelineLayout *layout) {
    for (size_t i = 0; i < layout->bars.count; i++) {
        add_column(layout, event_key(layout, layout->bars.items[i].operation->call));
        add_column(layout, event_key(layout, layout->bars.items[i].operation->completion));
    }
    for (size_t i = layout->first_step; i < layout->end_step; i++)
        add_column(layout, column_key(explanation->order.steps.items[i].after, i + 1));
    for (size_t i = layout->first_nemesis; i < layout->end_nemesis; i++)
        add_column(layout, event_key(layout, explanation->rechecker.history->nemesis_events[i].time));
    if (layout->failed || !ARRAY_PUSH(layout->columns, LEFT_EDGE) ||
        !ARRAY_PUSH(layout->columns, RIGHT_EDGE)) {
        layout_free(layout);
        *layout = (TimelineLayout){.failed = true};
        return;
    }
    qsort(layout->columns.items, layout->columns.count, sizeof(uint64_t), by_key);
    for (size_t i = 0; i < layout->bars.count; i++) {
        Bar *bar = &layout->bars.items[i];
        bar->first = event_column(layout, bar->operation->call);
        bar->last = event_column(layout, bar->operation->completion);
    }
}

static void add_bar(const Explanation *explanation, OperationId id, const ExcerptEntry *entry,
                    TimelineLayout *layout) {
    const Operation *operation = rechecker_operation(&explanation->rechecker, id);
    bool is_failing = explanation->diagnosis.is_located && operation->completion == explanation->time;
    layout->failed |= !ARRAY_PUSH(layout->bars, (Bar){id, operation, entry, is_failing, 0, 0});
}

void layout_of_counterexample(const Explanation *explanation, size_t most, TimelineLayout *layout) {
    const Excerpt *minimal = &explanation->diagnosis.minimal;
    layout->is_excerpt = true;
    layout->is_anomaly = explanation->diagnosis.anomaly.name;
    layout->to = TIME_NEVER;
    for (size_t i = 0; i < minimal->count; i++)
        if (i + most >= minimal->count || minimal->items[i].operation.completion == explanation->time)
            add_bar(explanation, minimal->items[i].id, &minimal->items[i], layout);
    assign_columns(explanation, layout);
}

static int by_call(const void *a, const void *b) {
    Time first = ((const Bar *)a)->operation->call, second = ((const Bar *)b)->operation->call;
    return (first > second) - (first < second);
}

static int entry_by_call(const void *call, const void *entry) {
    Time first = *(const Time *)call, second = ((const ExcerptEntry *)entry)->operation.call;
    return (first > second) - (first < second);
}

/* Sets the times between which `most` of the task's operations are invoked. */
static void choose_times(const Explanation *explanation, size_t most, TimelineLayout *layout) {
    const Rechecker *rechecker = &explanation->rechecker;
    ARRAY(uint64_t) calls = {0};
    for (uint32_t object = 0; object < rechecker->object_count; object++)
        for (uint32_t i = 0; i < rechecker->objects[object].count &&
                             rechecker->objects[object].operations[i].call < explanation->time;
             i++)
            layout->failed |= !ARRAY_PUSH(calls, rechecker->objects[object].operations[i].call);
    if (calls.count && rechecker->object_count > 1)
        qsort(calls.items, calls.count, sizeof *calls.items, by_key);
    layout->to = explanation->time;
    if (calls.count > most && explanation->time != TIME_NEVER)
        layout->from = (Time)calls.items[calls.count - most];
    else if (calls.count > most)
        layout->to = (Time)calls.items[most] - 1;
    ARRAY_FREE(calls);
}

static void choose_steps(const Explanation *explanation, size_t most, TimelineLayout *layout) {
    const ShownOrder *order = &explanation->order;
    size_t count = keeps_real_time(explanation->rechecker.rules.condition) ? order->steps.count : 0;
    while (layout->first_step < count && order->steps.items[layout->first_step].after < layout->from)
        layout->first_step++;
    for (layout->end_step = layout->first_step; layout->end_step < count; layout->end_step++)
        if (order->steps.items[layout->end_step].after > layout->to)
            break;
    size_t excess = MAX(layout->end_step - layout->first_step, most) - most;
    if (explanation->time == TIME_NEVER)
        layout->end_step -= excess;
    else
        layout->first_step += excess;
}

/* The last one before the window is included, since it may still be in force. */
static void choose_nemesis_events(const History *history, size_t most, TimelineLayout *layout) {
    size_t first = 0, end = 0;
    for (; end < history->nemesis_event_count && history->nemesis_events[end].time <= layout->to; end++)
        if (history->nemesis_events[end].time < layout->from)
            first = end;
    layout->first_nemesis = MAX(first + most, end) - most;
    layout->end_nemesis = end;
}

/* Of what was invoked before the window, it shows what is still open, and crashed operations that matter. */
static void choose_bars(const Explanation *explanation, size_t most, TimelineLayout *layout) {
    const Rechecker *rechecker = &explanation->rechecker;
    const Excerpt *minimal = &explanation->diagnosis.minimal;
    Index stepping = {0};
    for (size_t i = layout->first_step; i < layout->end_step; i++)
        index_add(&stepping, rechecker_operation(rechecker, explanation->order.steps.items[i].id)->call);
    size_t earlier = 0;
    for (OperationId id = {0}; id.object < rechecker->object_count; id.object++)
        for (id.operation = 0; id.operation < rechecker->objects[id.object].count; id.operation++) {
            const Operation *operation = rechecker_operation(rechecker, id);
            bool crashed = operation->outcome == OUTCOME_INFO;
            if (operation->call > layout->to || (!crashed && operation->completion < layout->from))
                continue;
            const ExcerptEntry *entry = minimal->count
                                            ? bsearch(&operation->call, minimal->items, minimal->count,
                                                      sizeof(ExcerptEntry), entry_by_call)
                                            : NULL;
            bool matters = !crashed || entry || index_find(&stepping, operation->call) != INDEX_MISSING;
            if (operation->call >= layout->from || (!crashed && operation->completion == explanation->time) ||
                (matters && earlier++ < most))
                add_bar(explanation, id, entry, layout);
        }
    if (layout->bars.count)
        qsort(layout->bars.items, layout->bars.count, sizeof(Bar), by_call);
    layout->failed |= stepping.failed;
    index_free(&stepping);
}

void layout_of_task(const Explanation *explanation, size_t most, TimelineLayout *layout) {
    enum { STEPS_PER_OPERATION = 4 };
    choose_times(explanation, most, layout);
    choose_steps(explanation, STEPS_PER_OPERATION * most, layout);
    choose_nemesis_events(explanation->rechecker.history, most, layout);
    choose_bars(explanation, most, layout);
    assign_columns(explanation, layout);
}

void layout_free(TimelineLayout *layout) {
    ARRAY_FREE(layout->bars);
    ARRAY_FREE(layout->columns);
}

const Operation *shown_operation(const TimelineLayout *layout, const Bar *bar) {
    bool rewritten = layout->is_excerpt && bar->entry->changes & (CHANGE_NARROWED | CHANGE_ABRIDGED);
    return rewritten ? &bar->entry->operation : bar->operation;
}
