/* The shrunk history as EDN, written so that the same options give it the same meaning. */
#include "base/escape.h"
#include "explain/render/render.h"
#include "explain/sentence.h"
#include "explain/staging.h"

#include <inttypes.h>

typedef struct {
    Time time;
    uint32_t operation;
} Moment;

enum { STAYS_OPEN = 1 << 0, RENAMED = 1 << 1 };

typedef struct {
    const Story *story;
    Staging staging;
    Keys keys;
    Index processes;
    Words open;  /* by process: the operation that it has open, or NONE */
    Words flags; /* by operation */
    Text *text;
} Scribe;

static int by_time(const void *a, const void *b) {
    Time first = ((const Moment *)a)->time, second = ((const Moment *)b)->time;
    return (first > second) - (first < second);
}

/* --keys auto takes values for [key value] only if some operation shows them to be. */
static Keys choose_keys(const Scribe *scribe) {
    const Rules *rules = &scribe->story->inquiry.rules;
    Keys keys = scribe->story->division.keys;
    for (size_t i = 0; i < scribe->staging.operations.count; i++) {
        const Function *function = function_of(rules, &scribe->staging.operations.items[i]);
        if (function && function->argument != ARGUMENT_ANY)
            return keys;
    }
    return keys == KEYS_TUPLE && rules->keys == KEYS_AUTO ? KEYS_FIELD : keys;
}

static void add_field(Scribe *scribe, const char *before, Value value) {
    text_add(scribe->text, before);
    value_print(scribe->story->inquiry.values, value, scribe->text);
}

static void add_comment(Scribe *scribe, const Part *part, bool completes) {
    const History *history = scribe->story->inquiry.history;
    if (!part) {
        text_add(scribe->text, completes ? "" : " ; stands for the operations that kept the object busy");
        return;
    }
    Time time = completes ? part->operation.completion : part->operation.call;
    if (time != TIME_NEVER)
        text_format(scribe->text, " ; %s %" PRId64, position_unit(history), position_of(history, time));
    if (!completes && part->changes)
        text_format(scribe->text, ", %s", phrase_changes(part));
}

static void add_record(Scribe *scribe, uint32_t index, bool completes) {
    static const char *const outcomes[] = {
        [OUTCOME_OK] = "ok", [OUTCOME_FAIL] = "fail", [OUTCOME_INFO] = "info"};
    const Inquiry *inquiry = &scribe->story->inquiry;
    const Operation *operation = &scribe->staging.operations.items[index];
    Word number = scribe->staging.parts.items[index];
    const Part *part = number == NONE ? NULL : &scribe->story->diagnosis.minimal.items[number];
    const Function *function = function_of(&inquiry->rules, operation);
    Value key = inquiry->objects[part ? part->place.object : 0].key;
    Value input = function && function->argument == ARGUMENT_NONE ? VALUE_NIL : operation->input;
    bool renamed = scribe->flags.items[index] & RENAMED;

    if (renamed)
        text_format(scribe->text, "{:process :overlap-%" PRIu32, index);
    else
        add_field(scribe, "{:process ", operation->process);
    text_format(scribe->text, ", :type :%s", completes ? outcomes[operation->outcome] : "invoke");
    add_field(scribe, ", :f ", operation->f);
    if (scribe->keys == KEYS_TUPLE)
        add_field(scribe, ", :value [", key);
    add_field(scribe, scribe->keys == KEYS_TUPLE ? " " : ", :value ",
              completes && operation->outcome == OUTCOME_OK ? operation->output : input);
    text_add(scribe->text, scribe->keys == KEYS_TUPLE ? "]" : "");
    if (scribe->keys == KEYS_FIELD)
        add_field(scribe, ", :key ", key);
    if (operation->producer != VALUE_ABSENT || renamed)
        add_field(scribe, ", :producer ",
                  operation->producer == VALUE_ABSENT ? operation->process : operation->producer);
    text_add(scribe->text, "}");
    add_comment(scribe, part, completes);
    text_add(scribe->text, "\n");
}

static Word *open_slot(Scribe *scribe, uint32_t index) {
    return &scribe->open
                .items[index_add(&scribe->processes, scribe->staging.operations.items[index].process)];
}

static void complete(Scribe *scribe, uint32_t index) {
    if (!(scribe->flags.items[index] & STAYS_OPEN))
        return;
    scribe->flags.items[index] &= ~(Word)STAYS_OPEN;
    if (*open_slot(scribe, index) == index)
        *open_slot(scribe, index) = NONE;
    add_record(scribe, index, true);
}

/* Intervals of one process may overlap, which events cannot. The earlier one ends at once if its time means
 * nothing; otherwise the later gets a process of its own. */
static void invoke(Scribe *scribe, uint32_t index) {
    Word *open = open_slot(scribe, index);
    if (*open != NONE && (scribe->staging.operations.items[*open].outcome == OUTCOME_INFO ||
                          !splits_by_object(scribe->story->inquiry.rules.condition)))
        complete(scribe, *open);
    scribe->flags.items[index] = STAYS_OPEN | (*open == NONE ? 0 : RENAMED);
    if (*open == NONE)
        *open = index;
    add_record(scribe, index, false);
}

static bool add_records(Scribe *scribe) {
    size_t count = scribe->staging.operations.count;
    Moment *moments = calloc(2 * count + 1, sizeof *moments);
    bool room = moments && words_fill(&scribe->open, count, NONE) && words_fill(&scribe->flags, count, 0);
    for (uint32_t i = 0; room && i < count; i++) {
        moments[2 * i] = (Moment){scribe->staging.operations.items[i].call, i};
        moments[2 * i + 1] = (Moment){scribe->staging.operations.items[i].completion, i};
    }
    if (room)
        qsort(moments, 2 * count, sizeof *moments, by_time);
    for (size_t i = 0; room && i < 2 * count && moments[i].time != TIME_NEVER; i++) {
        if (moments[i].time == scribe->staging.operations.items[moments[i].operation].call)
            invoke(scribe, moments[i].operation);
        else
            complete(scribe, moments[i].operation);
    }
    free(moments);
    return room && !scribe->processes.failed;
}

void render_minimal(Story *story, Text *text) {
    Scribe scribe = {.story = story, .text = text};
    Text heading = {0};
    text_format(&heading, "From %s: ", story->result->history);
    phrase_diagnosis(&story->inquiry, &story->diagnosis, &heading);
    text_add(text, "; ");
    escape_add(text, ESCAPE_TERMINAL, text_string(&heading));
    text_add(text, "\n");
    if (stage(&story->inquiry, &story->diagnosis.minimal, &scribe.staging)) {
        scribe.keys = choose_keys(&scribe);
        text->failed |= !add_records(&scribe) || heading.failed;
    }
    text_free(&heading);
    staging_free(&scribe.staging);
    index_free(&scribe.processes);
    ARRAY_FREE(scribe.open);
    ARRAY_FREE(scribe.flags);
}
