/* Turns intervals into a history. The calls and returns are sorted by the clock, and each one's rank
 * becomes its time. Intervals are closed, so at one instant calls come before returns, and operations that
 * touch overlap. */
#include "history/intervals.h"

#include <assert.h>

typedef struct {
    int64_t clock;
    uint32_t record;
    bool is_return;
} IntervalEnd;

static int compare(int64_t left, int64_t right) { return (left > right) - (left < right); }

/* Of two calls at one instant, the one that returns first comes first, because they may be consecutive
 * operations of one process. */
static int compare_ends(const void *a, const void *b, void *intervals) {
    const IntervalEnd *left = a, *right = b;
    if (left->clock != right->clock)
        return compare(left->clock, right->clock);
    if (left->is_return != right->is_return)
        return compare(left->is_return, right->is_return);
    const Interval *first = (Interval *)intervals + left->record;
    const Interval *second = (Interval *)intervals + right->record;
    if (first->returns != second->returns)
        return compare(second->returns, first->returns);
    if (first->returns && first->completion != second->completion)
        return compare(first->completion, second->completion);
    return compare(left->record, right->record);
}

static Operation operation_of(const Interval *interval, Time call, uint32_t record) {
    const RecordedEvent *event = &interval->event;
    return (Operation){
        .call = call,
        .completion = TIME_NEVER,
        .outcome = event->type,
        .process = event->process == VALUE_ABSENT ? anonymous_process(record) : event->process,
        .f = event->f,
        .input = interval->input == VALUE_ABSENT ? event->value : interval->input,
        .output = event->type == EVENT_OK ? event->value : VALUE_NIL,
        .key = event->key,
        .producer = event->producer,
    };
}

static bool place_ends(Pairing *pairing, const IntervalEnd *ends, uint32_t *operation_of_record) {
    History *history = &pairing->history;
    Batch *batch = pairing->batch;
    for (Time time = 0; time < history->duration; time++) {
        uint32_t record = ends[time].record;
        const Interval *interval = &pairing->intervals.items[record];
        const RecordedEvent *event = &interval->event;
        if (event->type == EVENT_NEMESIS) {
            if (!ARRAY_PUSH(pairing->nemesis_events, (NemesisEvent){time, event->f, event->value}))
                return false;
        } else if (ends[time].is_return) {
            Operation *operation =
                &batch->operations.items[pairing->first_operation + operation_of_record[record]];
            assert(operation->call < time && operation->completion == TIME_NEVER);
            operation->completion = time;
        } else {
            operation_of_record[record] = history->operation_count++;
            history->inputs_copied |= interval->input == VALUE_ABSENT;
            if (!ARRAY_PUSH(batch->operations, operation_of(interval, time, record)))
                return false;
        }
    }
    return true;
}

static bool note_origins(Pairing *pairing, const IntervalEnd *ends) {
    History *history = &pairing->history;
    uint32_t *events = arena_allocate(&pairing->batch->arena, history->duration * sizeof *events);
    uint64_t *lines = arena_allocate(&pairing->batch->arena, history->duration * sizeof *lines);
    if (!events || !lines)
        return false;
    for (Time time = 0; time < history->duration; time++) {
        events[time] = ends[time].record;
        lines[time] = pairing->lines.items[ends[time].record];
    }
    history->events = events;
    history->lines = lines;
    return true;
}

bool intervals_arrange(Pairing *pairing) {
    size_t count = pairing->intervals.count;
    IntervalEnd *ends = calloc(2 * count, sizeof *ends);
    uint32_t *operation_of_record = calloc(count, sizeof *operation_of_record);
    bool done = ends && operation_of_record;
    if (done) {
        Time duration = 0;
        for (uint32_t record = 0; record < count; record++) {
            const Interval *interval = &pairing->intervals.items[record];
            ends[duration++] = (IntervalEnd){interval->call, record, false};
            if (interval->returns)
                ends[duration++] = (IntervalEnd){interval->completion, record, true};
        }
        qsort_r(ends, duration, sizeof *ends, compare_ends, pairing->intervals.items);
        pairing->history.duration = duration;
        done = place_ends(pairing, ends, operation_of_record) && note_origins(pairing, ends);
    }
    free(ends);
    free(operation_of_record);
    return done;
}
