/* The shrunk history as EDN, written so that the same options give it the same meaning. */
#include "base/escape.h"
#include "explain/excerpt_task.h"
#include "explain/render/render.h"
#include "explain/sentence.h"

#include <inttypes.h>

typedef struct {
    Time time;
    uint32_t operation;
} RecordTime;

enum { STAYS_OPEN = 1 << 0, RENAMED = 1 << 1 };
enum { BYTES_PER_OPERATION = 256 }; /* for its two records, if its values are small */

typedef struct {
    const Explanation *explanation;
    ExcerptTask converted;
    Keys keys;
    Index processes;
    Words open;           /* by process: the operation that it has open, or NONE */
    Words flags;          /* by operation */
    int64_t first_unused; /* number that no process of the counterexample has, nor any after it */
    Rechecker *rechecker;
    Text *text, position;
} MinimalWriter;

static int by_time(const void *a, const void *b) {
    Time first = ((const RecordTime *)a)->time, second = ((const RecordTime *)b)->time;
    return (first > second) - (first < second);
}

/* --keys auto takes values for [key value] only if some operation shows them to be. */
static Keys choose_keys(const MinimalWriter *writer) {
    const Rules *rules = &writer->explanation->rechecker.rules;
    Keys keys = writer->explanation->task_list.keys;
    for (size_t i = 0; i < writer->converted.operations.count; i++) {
        const Function *function = function_of(rules, &writer->converted.operations.items[i]);
        if (function && function->argument != ARGUMENT_ANY)
            return keys;
    }
    return keys == KEYS_TUPLE && rules->keys == KEYS_AUTO ? KEYS_FIELD : keys;
}

static void add_field(MinimalWriter *writer, const char *before, Value value) {
    text_add(writer->text, before);
    value_print(writer->explanation->rechecker.values, value, writer->text);
}

static void add_comment(MinimalWriter *writer, const ExcerptEntry *entry, bool completes) {
    const History *history = writer->explanation->rechecker.history;
    if (!entry) {
        const Prefix *prefix = &writer->explanation->diagnosis.prefix;
        if (!completes)
            text_format(writer->text, " ; stands for the operations %s",
                        prefix->states == VALUE_NIL ? "that kept the object busy" : "before these");
        return;
    }
    Time time = completes ? entry->operation.completion : entry->operation.call;
    if (time != TIME_NEVER) {
        text_clear(&writer->position);
        phrase_position(history, time, &writer->position);
        text_add(writer->text, " ; ");
        escape_add(writer->text, ESCAPE_TERMINAL, text_string(&writer->position));
    }
    if (!completes && entry->changes)
        text_format(writer->text, ", %s", phrase_changes(entry));
}

static void add_record(MinimalWriter *writer, uint32_t index, bool completes) {
    static const char *const outcomes[] = {
        [OUTCOME_OK] = "ok", [OUTCOME_FAIL] = "fail", [OUTCOME_INFO] = "info"};
    const Rechecker *rechecker = &writer->explanation->rechecker;
    const Operation *operation = &writer->converted.operations.items[index];
    Word number = writer->converted.entries.items[index];
    const ExcerptEntry *entry = number == NONE ? NULL : &writer->explanation->diagnosis.minimal.items[number];
    const Function *function = function_of(&rechecker->rules, operation);
    Value key = rechecker->objects[entry ? entry->id.object : 0].key;
    Value input = function && function->argument == ARGUMENT_NONE ? VALUE_NIL : operation->input;
    bool renamed = writer->flags.items[index] & RENAMED;

    if (renamed)
        text_format(writer->text, "{:process :overlap-%" PRIu32, index);
    else if (entry && !has_process(rechecker->history, operation))
        text_format(writer->text, "{:process %" PRId64, writer->first_unused + index);
    else
        add_field(writer, "{:process ", operation->process);
    text_format(writer->text, ", :type :%s", completes ? outcomes[operation->outcome] : "invoke");
    add_field(writer, ", :f ", operation->f);
    Value value = completes && operation->outcome == OUTCOME_OK ? operation->output : input;
    text_add(writer->text, ", :value ");
    if (writer->keys == KEYS_TUPLE)
        print_as_tuple(&rechecker->rules, operation, key, value, writer->text);
    else
        value_print(rechecker->values, value, writer->text);
    if (writer->keys == KEYS_FIELD)
        add_field(writer, ", :key ", key);
    if (operation->producer != VALUE_ABSENT || renamed)
        add_field(writer, ", :producer ",
                  operation->producer == VALUE_ABSENT ? operation->process : operation->producer);
    text_add(writer->text, "}");
    add_comment(writer, entry, completes);
    text_add(writer->text, "\n");
}

static Word *open_slot(MinimalWriter *writer, uint32_t index) {
    return &writer->open
                .items[index_add(&writer->processes, writer->converted.operations.items[index].process)];
}

static void complete(MinimalWriter *writer, uint32_t index) {
    if (!(writer->flags.items[index] & STAYS_OPEN))
        return;
    writer->flags.items[index] &= ~(Word)STAYS_OPEN;
    if (*open_slot(writer, index) == index)
        *open_slot(writer, index) = NONE;
    add_record(writer, index, true);
}

/* Intervals of one process may overlap, which events cannot. The earlier one ends at once if its time means
 * nothing; otherwise the later gets a process of its own. */
static void invoke(MinimalWriter *writer, uint32_t index) {
    Word *open = open_slot(writer, index);
    if (*open != NONE && (writer->converted.operations.items[*open].outcome == OUTCOME_INFO ||
                          !splits_by_object(writer->explanation->rechecker.rules.condition)))
        complete(writer, *open);
    writer->flags.items[index] = STAYS_OPEN | (*open == NONE ? 0 : RENAMED);
    if (*open == NONE)
        *open = index;
    add_record(writer, index, false);
}

/* A record needs a process, so an operation that had none gets the next number. */
static int64_t first_unused_process(const MinimalWriter *writer) {
    const Rechecker *rechecker = writer->rechecker;
    int64_t unused = 0;
    for (size_t i = 0; i < writer->converted.operations.count; i++) {
        const Operation *operation = &writer->converted.operations.items[i];
        if (has_process(rechecker->history, operation) && value_tag(operation->process) == TAG_NATURAL)
            unused = MAX(unused, value_as_integer(rechecker->values, operation->process) + 1);
    }
    return unused;
}

static bool add_records(MinimalWriter *writer) {
    size_t count = writer->converted.operations.count;
    RecordTime *times = calloc(2 * count + 1, sizeof *times);
    bool ok = times && words_fill(&writer->open, count, NONE) && words_fill(&writer->flags, count, 0);
    for (uint32_t i = 0; ok && i < count; i++) {
        times[2 * i] = (RecordTime){writer->converted.operations.items[i].call, i};
        times[2 * i + 1] = (RecordTime){writer->converted.operations.items[i].completion, i};
    }
    if (ok)
        qsort(times, 2 * count, sizeof *times, by_time);
    for (size_t i = 0; ok && i < 2 * count && times[i].time != TIME_NEVER; i++) {
        size_t capacity = writer->text->capacity;
        if (times[i].time == writer->converted.operations.items[times[i].operation].call)
            invoke(writer, times[i].operation);
        else
            complete(writer, times[i].operation);
        /* The next time that the text grows, it may be copied. */
        ok = writer->text->capacity == capacity ||
             rechecker_afford(writer->rechecker, 2 * writer->text->capacity);
    }
    free(times);
    return ok && !writer->processes.failed;
}

void render_minimal(Explanation *explanation, Text *text) {
    MinimalWriter writer = {.explanation = explanation, .rechecker = &explanation->rechecker, .text = text};
    Text heading = {0};
    text_format(&heading, "From %s: ", explanation->result->history);
    phrase_diagnosis(&explanation->rechecker, &explanation->diagnosis, &heading);
    text_add(text, "; ");
    escape_add(text, ESCAPE_TERMINAL, text_string(&heading));
    text_add(text, "\n");
    writer.rechecker->start = explanation->diagnosis.prefix.states;
    if (rechecker_afford(writer.rechecker, explanation->diagnosis.minimal.count * BYTES_PER_OPERATION) &&
        excerpt_task_make(&explanation->rechecker, &explanation->diagnosis.minimal, &writer.converted)) {
        writer.keys = choose_keys(&writer);
        writer.first_unused = first_unused_process(&writer);
        text->failed |= !add_records(&writer) || heading.failed;
    } else {
        text->failed = true;
    }
    writer.rechecker->start = VALUE_NIL;
    text_free(&writer.position);
    text_free(&heading);
    excerpt_task_free(&writer.converted);
    index_free(&writer.processes);
    ARRAY_FREE(writer.open);
    ARRAY_FREE(writer.flags);
}
