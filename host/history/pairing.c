/* Pairs each completion with the open invocation of its process, which a hash table of processes
 * remembers.
 *
 * The obvious loop would branch on whether each event is an invocation, which the processor cannot
 * predict. So events are taken a few hundred at a time, in three loops with no such branch: one splits
 * them into invocations and completions, one makes an operation of each invocation, and one completes the
 * operations. The obvious loop is in tests/input/test_pairing.c, which holds the two equal. */
#include "history/pairing.h"

#include "history/intervals.h"
#include "history/transfer.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

_Static_assert(VALUE_NIL == 0, "pair_events makes an output nil by zeroing it");

enum { FIRST_PROCESSES = 256, MOST_RECORDS = PAYLOAD_MASK, LONGEST_MESSAGE = 1024, EVENTS_AT_ONCE = 256 };

void pairing_begin(Pairing *pairing, Batch *batch, const char *name) {
    pairing->batch = batch;
    pairing->history = (History){.name = name};
    pairing->first_operation = batch->operations.count;
    pairing->out_of_memory = pairing->has_dropped_times = false;
    pairing->timestamps.count = 0;
    pairing->process_count = 0;
    pairing->forgotten_events = pairing->kept_events.count = 0;
    pairing->nemesis_events.count = pairing->lines.count = pairing->intervals.count = 0;
    pairing->fields = (FieldSurvey){0};
    pairing->times = (TimeSurvey){0};
    if (++pairing->generation == 0) {
        free(pairing->processes);
        pairing->processes = NULL;
        pairing->process_capacity = 0;
        pairing->generation = 1;
    }
}

static void note_out_of_memory(Pairing *pairing) {
    pairing->out_of_memory = true;
    pairing->history.error = "out of memory";
}

void pairing_fail(Pairing *pairing, uint64_t line, const char *format, ...) {
    if (pairing->history.error)
        return;
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pairing->history.error = arena_copy(&pairing->batch->arena, message, strlen(message));
    pairing->history.error_line = line;
    if (!pairing->history.error)
        note_out_of_memory(pairing);
}

void pairing_fail_at_record(Pairing *pairing, uint32_t record, uint64_t line, const char *message) {
    if (pairing->history.error)
        return;
    if (record && line && pairing_line(pairing, record - 1) == line)
        pairing_fail(pairing, line, "event %" PRIu64 ": %s", pairing_event(pairing, record), message);
    else
        pairing_fail(pairing, line, "%s", message);
}

bool pairing_fits(Pairing *pairing, uint64_t other_bytes) {
    History *history = &pairing->history;
    uint64_t bytes = other_bytes + history->operation_count * sizeof(Operation) +
                     pairing->nemesis_events.count * sizeof(NemesisEvent) +
                     pairing->lines.count * sizeof(uint64_t) + pairing->process_count * sizeof(ProcessState) +
                     pairing->intervals.count * (sizeof(Interval) + sizeof(Operation));
    /* Keeping times must not change a verdict, so they go first. */
    if (pairing->keeps_times &&
        outgrows(bytes + (history->duration + 2 * pairing->intervals.count) * sizeof(Timestamp),
                 pairing->memory)) {
        pairing->has_dropped_times = true;
        ARRAY_FREE(pairing->timestamps);
    }
    if (!history->error && outgrows(bytes, pairing->memory)) {
        history->error = TOO_LARGE_MESSAGE;
        history->too_large = true;
    }
    return !history->error;
}

/* ---- Processes ---- */

/* The process's entry, or the free one where it belongs. The table is never more than half full. */
static inline ProcessState *find_process(ProcessState *table, uint32_t capacity, uint32_t generation,
                                         Value process) {
    uint32_t place = (uint32_t)((uint64_t)(process * 0x9e3779b1U) * capacity >> 32);
    while (table[place].generation == generation && table[place].process != process)
        place = (place + 1) & (capacity - 1);
    return &table[place];
}

static bool grow_processes(Pairing *pairing) {
    uint32_t capacity = pairing->process_capacity ? 2 * pairing->process_capacity : FIRST_PROCESSES;
    ProcessState *table = capacity ? calloc(capacity, sizeof *table) : NULL;
    if (!table)
        return false;
    for (uint32_t i = 0; i < pairing->process_capacity; i++) {
        const ProcessState *old = &pairing->processes[i];
        if (old->generation == pairing->generation)
            *find_process(table, capacity, old->generation, old->process) = *old;
    }
    free(pairing->processes);
    pairing->processes = table;
    pairing->process_capacity = capacity;
    return true;
}

static ProcessState *add_process(Pairing *pairing, Value process) {
    if (2 * ++pairing->process_count > pairing->process_capacity && !grow_processes(pairing)) {
        note_out_of_memory(pairing);
        return NULL;
    }
    ProcessState *entry =
        find_process(pairing->processes, pairing->process_capacity, pairing->generation, process);
    *entry = (ProcessState){process, pairing->generation, .last_type = PROCESS_IS_NEW};
    return entry;
}

void pairing_abandon(Pairing *pairing, Value process) {
    if (!pairing->process_capacity)
        return;
    ProcessState *entry =
        find_process(pairing->processes, pairing->process_capacity, pairing->generation, process);
    if (entry->generation == pairing->generation)
        entry->last_type = PROCESS_IS_NEW;
}

/* ---- Events ---- */

/* Records are usually on consecutive lines, and then only the first line is kept. The list of lines is
 * made at the first gap. */
static bool note_lines(Pairing *pairing, const RecordedEvent *events, size_t count, uint64_t line) {
    History *history = &pairing->history;
    if (!history->duration)
        history->first_line = line + events->line;
    if (!pairing->lines.count) {
        uint32_t gaps = 0; /* stays 0 if event i is always i lines after the first */
        for (size_t i = 0; i < count; i++)
            gaps |= events[i].line - events->line - (uint32_t)i;
        if (!gaps && line + events->line == history->first_line + history->duration)
            return true;
    }
    if (!ARRAY_RESERVE(pairing->lines, history->duration + count))
        return false;
    for (size_t time = pairing->lines.count; time < history->duration; time++)
        pairing->lines.items[time] = history->first_line + time;
    for (size_t i = 0; i < count; i++)
        pairing->lines.items[history->duration + i] = line + events[i].line;
    pairing->lines.count = history->duration + count;
    return true;
}

static bool note_nemesis_event(Pairing *pairing, const RecordedEvent *event, Time time) {
    Value f = event->f == VALUE_ABSENT ? VALUE_NIL : event->f;
    if (!ARRAY_PUSH(pairing->nemesis_events, (NemesisEvent){time, f, event->value}))
        note_out_of_memory(pairing);
    return !pairing->out_of_memory;
}

/* Jepsen numbers its clients. A process with a name, such as :monitor, that reports :info and has invoked
 * nothing is like the nemesis. */
static bool is_observation(const Pairing *pairing, const ProcessState *process, const RecordedEvent *event) {
    return event->type == EVENT_INFO && process->last_type >= PROCESS_IS_NEW &&
           value_kind(pairing->batch->values, event->process) != KIND_INTEGER;
}

static void print_field(const Values *values, const char *name, Value value, Text *text) {
    text_format(text, value == VALUE_ABSENT ? "no %s" : "%s ", name);
    if (value != VALUE_ABSENT)
        value_print(values, value, text);
}

static inline bool agrees(Value stated, Value invoked) { return stated == invoked || stated == VALUE_ABSENT; }

/* Says why the event cannot follow its process's open operation, which may be NULL. */
static void refuse(Pairing *pairing, const RecordedEvent *event, Time time, const Operation *open) {
    const Values *values = pairing->batch->values;
    Text text = {0};
    print_field(values, "process", event->process, &text);
    if (!open) {
        text_add(&text, " completes an operation it never invoked");
    } else if (event->type == EVENT_INVOKE) {
        text_add(&text, " invokes an operation while its last one is still open");
    } else {
        bool is_f = !agrees(event->f, open->f);
        text_add(&text, " completes with ");
        print_field(values, is_f ? ":f" : ":key", is_f ? event->f : event->key, &text);
        text_add(&text, " what it invoked with ");
        print_field(values, is_f ? ":f" : ":key", is_f ? open->f : open->key, &text);
    }
    uint64_t line = pairing_line(pairing, time);
    if (open && line && pairing_line(pairing, open->call) != line)
        text_format(&text, " (line %" PRIu64 ")", pairing_line(pairing, open->call));
    else if (open)
        text_format(&text, " (event %" PRIu64 ")", pairing_event(pairing, open->call));
    if (open && event->type != EVENT_INVOKE && agrees(event->f, open->f))
        text_add(&text, "; if :key means something else here, give --keys none");
    if (text.failed)
        note_out_of_memory(pairing);
    pairing_fail_at_record(pairing, time, line, text_string(&text));
    text_free(&text);
}

/* Indexes of events, by whether they are invocations. */
typedef struct {
    uint32_t call_count, completion_count;
    uint32_t calls[EVENTS_AT_ONCE], completions[EVENTS_AT_ONCE];
    uint32_t completed[EVENTS_AT_ONCE]; /* the operation that each completion completes */
} SplitEvents;

/* Returns how many events it accepted. It stops at one that its process cannot have next, and without
 * memory. */
static uint32_t split_events(Pairing *pairing, const RecordedEvent *events, uint32_t count,
                             SplitEvents *split) {
    const uint32_t generation = pairing->generation, first = pairing->history.operation_count;
    ProcessState *table = pairing->processes;
    uint32_t capacity = pairing->process_capacity, calls = 0, completions = 0, reinvoked = 0, i = 0;
    for (; i < count; i++) {
        const RecordedEvent *event = &events[i];
        uint32_t type = event->type, invokes = type == EVENT_INVOKE;
        if (type == EVENT_NEMESIS) {
            if (!note_nemesis_event(pairing, event, pairing->history.duration + i))
                break;
            continue;
        }
        ProcessState *process = find_process(table, capacity, generation, event->process);
        if (process->generation != generation) {
            if (!(process = add_process(pairing, event->process)))
                break;
            table = pairing->processes;
            capacity = pairing->process_capacity;
        }
        /* An invocation while one is open, or a completion while none is. */
        if (invokes == (process->last_type == EVENT_INVOKE)) {
            if (!is_observation(pairing, process, event) ||
                !note_nemesis_event(pairing, event, pairing->history.duration + i))
                break;
            process->last_type = PROCESS_HAS_OBSERVED;
            continue;
        }
        reinvoked += process->last_type == EVENT_INFO || process->last_type == PROCESS_HAS_OBSERVED;
        /* The event is written to the end of both lists, and only the list that it belongs in grows to
         * keep it. Likewise a completion sets `latest` to junk, which is not read before the next
         * invocation replaces it. */
        split->calls[calls] = split->completions[completions] = i;
        split->completed[completions] = process->latest;
        process->latest = first + calls;
        process->last_type = type;
        calls += invokes;
        completions += 1 - invokes;
    }
    split->call_count = calls;
    split->completion_count = completions;
    pairing->history.warnings[WARNING_REINVOKED] += reinvoked;
    return i;
}

/* For a completion that does not repeat its invocation's :f and :key. One that adds a key gives it to the
 * operation. */
static bool reconcile(const Pairing *pairing, const RecordedEvent *event, Operation *operation) {
    if (operation->key == VALUE_ABSENT)
        operation->key = event->key;
    return agrees(event->f, operation->f) && (pairing->ignores_keys || agrees(event->key, operation->key));
}

/* The batch must have capacity for `count` more operations. After an error, the operations are as the events
 * before it left them, with perhaps some later invocations. */
static void pair_events(Pairing *pairing, const RecordedEvent *events, uint32_t count) {
    History *history = &pairing->history;
    Operation *operations = pairing->batch->operations.items + pairing->first_operation;
    Operation *next = operations + history->operation_count;
    const Time start = history->duration;
    assert(count <= EVENTS_AT_ONCE);
    assert(pairing->first_operation + history->operation_count + count <=
           pairing->batch->operations.capacity);
    SplitEvents split;
    uint32_t accepted = split_events(pairing, events, count, &split);
    for (uint32_t i = 0; i < split.call_count; i++) {
        const RecordedEvent *event = &events[split.calls[i]];
        next[i] = (Operation){.call = start + split.calls[i],
                              .completion = TIME_NEVER,
                              .outcome = OUTCOME_INFO,
                              .process = event->process,
                              .f = event->f,
                              .input = event->value,
                              .key = event->key,
                              .producer = event->producer};
    }
    for (uint32_t i = 0; i < split.completion_count; i++) {
        const RecordedEvent *event = &events[split.completions[i]];
        Operation *operation = &operations[split.completed[i]];
        assert(operation->process == event->process && operation->completion == TIME_NEVER);
        if ((!agrees(event->f, operation->f) || !agrees(event->key, operation->key)) &&
            !reconcile(pairing, event, operation)) {
            refuse(pairing, event, start + split.completions[i], operation);
            break;
        }
        operation->completion = start + split.completions[i];
        operation->outcome = event->type;
        /* The mask is all ones for :ok, and otherwise 0, which is nil. */
        operation->output = event->value & -(Value)(event->type == EVENT_OK);
    }
    if (accepted < count && !history->error) {
        const RecordedEvent *event = &events[accepted];
        const ProcessState *process =
            find_process(pairing->processes, pairing->process_capacity, pairing->generation, event->process);
        refuse(pairing, event, start + accepted,
               event->type == EVENT_INVOKE ? &operations[process->latest] : NULL);
    }
    history->operation_count += split.call_count;
    history->duration += count;
}

static bool may_add(Pairing *pairing, size_t count, bool is_mixed, uint64_t line) {
    if (is_mixed)
        pairing_fail(pairing, line, "the history mixes events with intervals (records that have \"call\")");
    if (pairing_records(pairing) + count > MOST_RECORDS)
        pairing_fail(pairing, line, "the history has more than %d records", MOST_RECORDS);
    return !pairing->history.error;
}

void pairing_add(Pairing *pairing, const RecordedEvent *events, size_t count, uint64_t line) {
    if (!count || !may_add(pairing, count, pairing->intervals.count, line + events->line))
        return;
    Batch *batch = pairing->batch;
    History *history = &pairing->history;
    if (!ARRAY_RESERVE(batch->operations, batch->operations.count + count) ||
        (!pairing->process_capacity && !grow_processes(pairing)) ||
        (line && !note_lines(pairing, events, count, line))) {
        note_out_of_memory(pairing);
        return;
    }
    for (size_t done = 0; done < count && !history->error; done += EVENTS_AT_ONCE)
        pair_events(pairing, events + done, (uint32_t)MIN(count - done, (size_t)EVENTS_AT_ONCE));
    batch->operations.count = pairing->first_operation + history->operation_count;
}

void pairing_add_intervals(Pairing *pairing, const Interval *intervals, size_t count, uint64_t line) {
    if (!count || !may_add(pairing, count, pairing->history.duration, line + intervals->event.line))
        return;
    size_t first = pairing->intervals.count;
    if (!ARRAY_RESIZE(pairing->intervals, first + count) || !ARRAY_RESIZE(pairing->lines, first + count)) {
        note_out_of_memory(pairing);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        Interval *interval = &pairing->intervals.items[first + i];
        *interval = intervals[i];
        interval->call_record = interval->return_record = (uint32_t)(first + i);
        pairing->lines.items[first + i] = line + intervals[i].event.line;
    }
}

void pairing_add_times(Pairing *pairing, const Timestamp *times, size_t count) {
    if (!pairing->keeps_times || pairing->has_dropped_times || pairing->history.error || !count)
        return;
    size_t first = pairing->timestamps.count;
    assert(first + count == pairing->history.duration);
    if (ARRAY_RESIZE(pairing->timestamps, first + count))
        memcpy(pairing->timestamps.items + first, times, count * sizeof *times);
    else
        note_out_of_memory(pairing);
}

/* ---- A history that is followed ---- */

bool pairing_keep_only_open(Pairing *pairing) {
    History *history = &pairing->history;
    Operation *operations = pairing->batch->operations.items;
    assert(!pairing->first_operation && !pairing->intervals.count && !history->error);
    uint32_t open = 0;
    for (uint32_t i = 0; i < history->operation_count; i++)
        open += operations[i].completion == TIME_NEVER;
    if (!ARRAY_RESERVE(pairing->lines, open) || !ARRAY_RESERVE(pairing->kept_events, open))
        return false;
    for (uint32_t i = 0, kept = 0; kept < open; i++) {
        Operation operation = operations[i];
        if (operation.completion != TIME_NEVER)
            continue;
        pairing->lines.items[kept] = pairing_line(pairing, operation.call);
        pairing->kept_events.items[kept] = pairing_event(pairing, operation.call);
        find_process(pairing->processes, pairing->process_capacity, pairing->generation, operation.process)
            ->latest = operation.call = kept;
        operations[kept++] = operation;
    }
    pairing->forgotten_events += history->duration - open;
    pairing->batch->operations.count = pairing->lines.count = pairing->kept_events.count = open;
    history->operation_count = history->duration = open;
    pairing->nemesis_events.count = 0;
    return true;
}

bool pairing_transfer(Pairing *pairing, Transfer *transfer) {
    for (size_t i = 0; i < pairing->batch->operations.count; i++)
        transfer_operation(transfer, &pairing->batch->operations.items[i]);
    pairing->fields.for_value.names = transfer_value(transfer, pairing->fields.for_value.names);
    pairing->fields.for_other.names = transfer_value(transfer, pairing->fields.for_other.names);
    ProcessState *old = pairing->processes;
    uint32_t capacity = pairing->process_capacity;
    pairing->processes = NULL;
    pairing->process_count = pairing->process_capacity = 0;
    bool ok = grow_processes(pairing);
    for (uint32_t i = 0; ok && i < capacity; i++) {
        ProcessState state = old[i];
        bool is_idle = state.last_type == EVENT_OK || state.last_type == EVENT_FAIL;
        if (state.generation != pairing->generation ||
            (is_idle && value_kind(transfer->from, state.process) == KIND_INTEGER))
            continue;
        state.process = transfer_value(transfer, state.process);
        ProcessState *entry = add_process(pairing, state.process);
        if ((ok = entry))
            *entry = state;
    }
    free(old);
    return ok;
}

/* ---- Finishing ---- */

const void *pairing_keep(Pairing *pairing, const void *items, size_t size) {
    if (!size)
        return NULL;
    void *copy = arena_allocate(&pairing->batch->arena, size);
    if (!copy) {
        note_out_of_memory(pairing);
        return NULL;
    }
    return memcpy(copy, items, size);
}

static void keep_timestamps(Pairing *pairing) {
    size_t first = 0, count = pairing->timestamps.count;
    while (first < count && !is_timestamp(pairing->timestamps.items[first]))
        first++;
    if (first == count || count != pairing->history.duration)
        return;
    pairing->history.timestamps = pairing_keep(pairing, pairing->timestamps.items, count * sizeof(Timestamp));
    pairing->history.has_dates = pairing->fields.has_dates;
}

bool pairing_end(Pairing *pairing) {
    History *history = &pairing->history;
    if (pairing_fits(pairing, 0)) {
        if (!pairing->intervals.count)
            history->lines =
                pairing_keep(pairing, pairing->lines.items, pairing->lines.count * sizeof(uint64_t));
        else if (!intervals_arrange(pairing))
            note_out_of_memory(pairing);
        keep_timestamps(pairing);
        history->nemesis_event_count = (uint32_t)pairing->nemesis_events.count;
        history->nemesis_events = pairing_keep(pairing, pairing->nemesis_events.items,
                                               pairing->nemesis_events.count * sizeof(NemesisEvent));
    }
    if (!history->error)
        survey_conclude(pairing);
    assert(history->error ||
           pairing->batch->operations.count == pairing->first_operation + history->operation_count);
    if (history->error) {
        pairing->batch->operations.count = pairing->first_operation;
        *history = (History){.name = history->name,
                             .error = history->error,
                             .error_line = history->error_line,
                             .too_large = history->too_large};
    }
    return !pairing->out_of_memory && history->name && ARRAY_PUSH(pairing->batch->histories, *history);
}

void pairing_free(Pairing *pairing) {
    free(pairing->processes);
    ARRAY_FREE(pairing->nemesis_events);
    ARRAY_FREE(pairing->lines);
    ARRAY_FREE(pairing->kept_events);
    ARRAY_FREE(pairing->timestamps);
    ARRAY_FREE(pairing->intervals);
    ARRAY_FREE(pairing->order);
    *pairing = (Pairing){0};
}
