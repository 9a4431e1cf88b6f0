#include "transcript.h"

#include "input/source.h"
#include "input/ticket_lock.h"

#include <inttypes.h>

enum { USUAL_BATCH = 1 << 16, MOST_THREADS = 8 };

void broken(const char *claim, const char *file, int line) {
    fprintf(stderr, "%s:%d: it is not so that %s\n", file, line, claim);
    abort();
}

/* ---- One history ---- */

static void take_time(const History *history, Time time, bool *is_taken, size_t *count) {
    REQUIRE(time < history->duration && !is_taken[time]);
    is_taken[time] = true;
    ++*count;
}

static void require_well_formed(const Values *values, const History *history) {
    bool *is_taken = calloc((size_t)history->duration + 1, sizeof *is_taken);
    size_t count = 0;
    REQUIRE(is_taken && history->name && (!history->error || !history->operation_count));
    for (uint32_t i = 0; i < history->operation_count; i++) {
        const Operation *operation = &history->operations[i];
        REQUIRE(!i || operation[-1].call < operation->call);
        REQUIRE(operation->call < operation->completion && operation->outcome <= OUTCOME_INFO);
        REQUIRE(operation->outcome == OUTCOME_INFO || operation->completion != TIME_NEVER);
        REQUIRE(operation->outcome == OUTCOME_OK || operation->output == VALUE_NIL);
        REQUIRE(value_kind(values, operation->f) == KIND_KEYWORD);
        take_time(history, operation->call, is_taken, &count);
        if (operation->completion != TIME_NEVER)
            take_time(history, operation->completion, is_taken, &count);
    }
    for (uint32_t i = 0; i < history->nemesis_event_count; i++)
        take_time(history, history->nemesis_events[i].time, is_taken, &count);
    REQUIRE(count == history->duration);
    free(is_taken);
}

static void add_value(const Values *values, const char *before, Value value, Text *text) {
    REQUIRE(values_hold(values, value));
    text_add(text, before);
    value_print(values, value, text);
}

static void add_time(const History *history, const char *before, Time time, Show show, Text *text) {
    text_format(text, "%s%u", before, time);
    if (history_event(history, time) != time)
        text_format(text, "e%" PRId64, history_event(history, time));
    if (show & SHOW_LINES)
        text_format(text, "L%" PRId64, history_line(history, time));
}

static void add_operation(const Values *values, const History *history, uint32_t i, Show show, Text *text) {
    const Operation *operation = &history->operations[i];
    add_value(values, i ? "; " : "", operation->process, text);
    add_value(values, " ", operation->f, text);
    add_value(values, " ", operation->input, text);
    if (operation->outcome == OUTCOME_OK)
        add_value(values, " ok ", operation->output, text);
    else if (operation->completion == TIME_NEVER)
        text_add(text, " open");
    else
        text_add(text, operation->outcome == OUTCOME_FAIL ? " fail" : " info");
    if (operation->key != VALUE_ABSENT)
        add_value(values, " key ", operation->key, text);
    if (operation->producer != VALUE_ABSENT)
        add_value(values, " producer ", operation->producer, text);
    add_time(history, " @", operation->call, show, text);
    if (operation->completion != TIME_NEVER)
        add_time(history, "-", operation->completion, show, text);
}

void transcribe(const Values *values, const History *history, Show show, Text *text) {
    static const char *const warnings[READER_WARNING_COUNT] = {"reinvoked", "hidden", "unsealed", "backwards",
                                                               "unended"};
    require_well_formed(values, history);
    if (show & SHOW_NAMES)
        text_format(text, "%s%s", history->name, show & SHOW_OPERATIONS || history->error ? ": " : "");
    if (history->error)
        text_format(text, "%s at line %" PRIu64 ": %s", history->too_large ? "too large" : "error",
                    history->error_line, history->error);
    for (uint32_t i = 0; show & SHOW_OPERATIONS && i < history->operation_count; i++)
        add_operation(values, history, i, show, text);
    for (uint32_t i = 0; show & SHOW_OPERATIONS && i < history->nemesis_event_count; i++) {
        add_value(values, "; !nemesis ", history->nemesis_events[i].f, text);
        add_value(values, " ", history->nemesis_events[i].value, text);
        add_time(history, " @", history->nemesis_events[i].time, show, text);
    }
    for (size_t i = 0; i < READER_WARNING_COUNT; i++)
        if (history->warnings[i])
            text_format(text, " (%u %s)", history->warnings[i], warnings[i]);
    text_add(text, history->values_are_keyed ? " (keyed)" : "");
    text_add(text, history->inputs_copied ? " (copied)" : "");
    text_add(text, history->has_separate_results ? " (separate)" : "");
    if (history->lacks_values)
        text_format(text, " (no values: %s)", history->unread_fields);
    if (history->lacks_inputs)
        text_format(text, " (no inputs: %s)", history->unread_fields);
    if (history->lacks_processes)
        text_format(text, " (no processes: %s)", history->unread_fields);
    text_add(text, "\n");
}

/* ---- All of a source ---- */

typedef struct {
    ReadSettings settings;
    Source *source;
    TicketLock order;
    uint64_t count;
    Text text;
} Reading;

static void *read_batches(void *context) {
    Reading *reading = context;
    Batch batch = {0};
    while (source_next(reading->source, reading->settings.operations, &batch)) {
        ticket_lock_acquire(&reading->order, batch.sequence);
        REQUIRE(batch.first_ordinal == reading->count);
        reading->count += batch.histories.count;
        for (size_t i = 0; i < batch.histories.count; i++)
            transcribe(batch.values, &batch.histories.items[i], reading->settings.show, &reading->text);
        ticket_lock_release(&reading->order, true);
    }
    batch_free(&batch);
    return NULL;
}

Text transcribe_paths(const char *const *paths, ReadSettings settings) {
    Options options = {.format = settings.format,
                       .fields = (char *)settings.fields,
                       .merge = settings.merge,
                       .memory = settings.memory ? settings.memory : UINT64_C(1) << 32,
                       .jobs = 1,
                       .shard = settings.shard,
                       .shard_count = MAX(settings.shard_count, 1U)};
    settings.show = settings.show ? settings.show : SHOW_OPERATIONS;
    settings.operations = settings.operations ? settings.operations : USUAL_BATCH;
    Reading reading = {.settings = settings, .order = TICKET_LOCK_INITIALIZER};
    size_t count = 0;
    while (paths[count])
        count++;
    REQUIRE(source_open(&options, paths, count, NULL, &reading.source, NULL) == LINSWEEP_OK);
    pthread_t threads[MOST_THREADS];
    for (unsigned i = 1; i < settings.threads; i++)
        REQUIRE(pthread_create(&threads[i], NULL, read_batches, &reading) == 0);
    read_batches(&reading);
    for (unsigned i = 1; i < settings.threads; i++)
        pthread_join(threads[i], NULL);
    REQUIRE(source_close(reading.source, NULL) == LINSWEEP_OK && !reading.text.failed);
    ticket_lock_destroy(&reading.order);
    if (reading.text.length)
        reading.text.bytes[--reading.text.length] = '\0';
    return reading.text;
}
