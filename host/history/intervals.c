/* Turns intervals into a history. The calls and returns are sorted by the clock, and each one's rank
 * becomes its time. Intervals are closed, so at one instant calls come before returns, and operations that
 * touch overlap. */
#include "history/intervals.h"

#include <assert.h>

enum { MOVES_PER_ITEM = 16 };

/* 0 if it returns at once, 1 if it never does, and 2 if it returns later. A process that calls again at the
 * instant of a call that never returns must have given that one up first. */
static int place_at_instant(const Interval *interval) {
    return !interval->returns ? 1 : timestamp_before(interval->call, interval->completion) ? 2 : 0;
}

static inline bool returns_before(const Interval *a, const Interval *b) {
    return timestamp_before(a->completion, b->completion) ||
           (!timestamp_before(b->completion, a->completion) && a < b);
}

/* The order of calls is program order. Of two at one instant, the one that is over first comes first, because
 * they may be consecutive operations of one process. */
static inline bool is_called_before(const Interval *a, const Interval *b) {
    if (a->call.whole != b->call.whole || a->call.fraction != b->call.fraction)
        return timestamp_before(a->call, b->call);
    if (place_at_instant(a) != place_at_instant(b))
        return place_at_instant(a) < place_at_instant(b);
    return a->returns ? returns_before(a, b) : a < b;
}

typedef bool Precedes(const Interval *a, const Interval *b);

static int compare(const void *a, const void *b, void *precedes) {
    const Interval *left = *(const Interval *const *)a, *right = *(const Interval *const *)b;
    return left == right ? 0 : (*(Precedes **)precedes)(left, right) ? -1 : 1;
}

/* Recorders write an operation when it is called or when it returns, so both orders are nearly the file's,
 * and an insertion sort is much the fastest. It gives way to a general sort if that turns out not to be
 * so. */
static inline void sort(const Interval **items, size_t count, Precedes *precedes) {
    size_t moves = 0;
    for (size_t next = 1; next < count; next++) {
        const Interval *item = items[next];
        size_t place = next;
        for (; place && precedes(item, items[place - 1]); place--)
            items[place] = items[place - 1];
        items[place] = item;
        if ((moves += next - place) > MOVES_PER_ITEM * count) {
            qsort_r((void *)items, count, sizeof *items, compare, (void *)&precedes);
            return;
        }
    }
}

static Operation operation_of(const Interval *interval, Time call) {
    const RecordedEvent *event = &interval->event;
    return (Operation){
        .call = call,
        .completion = TIME_NEVER,
        .outcome = event->type,
        .process = event->process == VALUE_ABSENT ? anonymous_process(interval->call_record) : event->process,
        .f = event->f,
        .input = interval->input == VALUE_ABSENT ? event->value : interval->input,
        .output = event->type == EVENT_OK ? event->value : VALUE_NIL,
        .key = event->key,
        .producer = event->producer,
    };
}

/* Both lists are sorted. `events` gets the record of each time. False without memory. */
static bool place_ends(Pairing *pairing, const Interval **calls, const Interval **returns, uint32_t *events) {
    History *history = &pairing->history;
    Operation *operations = pairing->batch->operations.items + pairing->first_operation;
    const Interval **calls_end = calls + pairing->intervals.count;
    for (Time time = 0; time < history->duration; time++) {
        bool is_call =
            calls < calls_end && (!*returns || !timestamp_before((*returns)->completion, (*calls)->call));
        Interval *interval =
            pairing->intervals.items + ((is_call ? *calls++ : *returns++) - pairing->intervals.items);
        const RecordedEvent *event = &interval->event;
        events[time] = is_call ? interval->call_record : interval->return_record;
        if (pairing->timestamps.count)
            pairing->timestamps.items[time] = is_call ? interval->call : interval->completion;
        if (event->type == EVENT_NEMESIS) {
            if (!ARRAY_PUSH(pairing->nemesis_events, (NemesisEvent){time, event->f, event->value}))
                return false;
        } else if (is_call) {
            interval->operation = history->operation_count++;
            operations[interval->operation] = operation_of(interval, time);
            history->inputs_copied |= interval->input == VALUE_ABSENT;
        } else {
            assert(operations[interval->operation].call < time);
            operations[interval->operation].completion = time;
        }
    }
    pairing->batch->operations.count += history->operation_count;
    return true;
}

bool intervals_arrange(Pairing *pairing) {
    History *history = &pairing->history;
    Batch *batch = pairing->batch;
    size_t count = pairing->intervals.count, returning = 0;
    if (!ARRAY_RESERVE(pairing->order, 2 * count + 1) ||
        !ARRAY_RESERVE(batch->operations, batch->operations.count + count))
        return false;
    const Interval **calls = pairing->order.items, **returns = calls + count;
    for (size_t i = 0; i < count; i++) {
        calls[i] = returns[returning] = &pairing->intervals.items[i];
        returning += calls[i]->returns;
    }
    returns[returning] = NULL;
    sort(calls, count, is_called_before);
    sort(returns, returning, returns_before);
    history->duration = (Time)(count + returning);
    if (pairing->keeps_times && !pairing->has_dropped_times &&
        !ARRAY_RESIZE(pairing->timestamps, history->duration))
        return false;
    uint32_t *events = arena_allocate(&batch->arena, history->duration * sizeof *events);
    uint64_t *lines = arena_allocate(&batch->arena, history->duration * sizeof *lines);
    if (!events || !lines || !place_ends(pairing, calls, returns, events))
        return false;
    for (Time time = 0; time < history->duration; time++)
        lines[time] = pairing_line(pairing, events[time]);
    history->events = events;
    history->lines = lines[0] ? lines : NULL; /* the source may have none */
    history->first_line = 0;
    return true;
}

bool intervals_from_events(Pairing *pairing, const Timestamp *times) {
    History *history = &pairing->history;
    if (!ARRAY_RESIZE(pairing->intervals, history->operation_count + pairing->nemesis_events.count))
        return false;
    Interval *next = pairing->intervals.items;
    for (uint32_t i = 0; i < history->operation_count; i++) {
        const Operation *operation = &pairing->batch->operations.items[pairing->first_operation + i];
        bool returns = operation->completion != TIME_NEVER;
        *next++ = (Interval){.event = {operation->outcome, operation->process, operation->f,
                                       operation->output, operation->key, operation->producer, 0},
                             .input = operation->input,
                             .returns = returns,
                             .call_record = operation->call,
                             .return_record = operation->completion,
                             .call = times[operation->call],
                             .completion = returns ? times[operation->completion] : NO_TIMESTAMP};
    }
    for (size_t i = 0; i < pairing->nemesis_events.count; i++) {
        NemesisEvent event = pairing->nemesis_events.items[i];
        *next++ = (Interval){.event = {EVENT_NEMESIS, .f = event.f, .value = event.value},
                             .call_record = event.time,
                             .call = times[event.time]};
    }
    pairing->batch->operations.count = pairing->first_operation;
    pairing->nemesis_events.count = history->operation_count = history->duration = 0;
    return true;
}
