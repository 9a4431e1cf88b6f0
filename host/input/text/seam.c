/* The first sound record shows whether a text is one history or a stream of named ones. In a stream, a record
 * that is damaged or nameless spoils the history around it; between two histories it spoils both, since a
 * verdict on either could be wrong. */
#include "input/text/seam.h"

#include "history/transfer.h"

#include <xxhash.h>

enum { RECENT_NAMES = 1 << 12 };

/* ---- One history's runs ---- */

static void mark_doubts(Pairing *pairing, const Group *group, uint64_t line) {
    if (group->suspect_line)
        pairing_fail(
            pairing, group->suspect_line,
            "a record just before this history is damaged or has no name, and may be one of its own");
    if (group->is_repeated)
        pairing_fail(pairing, line,
                     "an earlier history has the same name; the records of a history must be adjacent");
}

static void pair_runs(Pairing *pairing, const Records *records, const Group *group, Naming naming,
                      uint64_t line) {
    for (size_t i = group->first; i < group->end; i++) {
        const Run *run = &records->runs.items[i];
        if (run->kind == RUN_DAMAGE)
            pairing_fail(pairing, line + run->line, "%s", run->problem);
        else if (naming == NAMING_EACH && run->name == VALUE_ABSENT)
            pairing_fail(pairing, line + run->line, "the record names no history, though earlier ones do");
        else if (naming == NAMING_NONE && run->name != VALUE_ABSENT)
            pairing_fail(pairing, line + run->line,
                         "the record names a history, though the first one does not");
        else if (run->kind == RUN_EVENTS)
            pairing_add(pairing, records->events.items + run->first, run->count, line);
        else
            pairing_add_intervals(pairing, records->intervals.items + run->first, run->count, line);
    }
}

static bool end_history(Pairing *pairing, const Seam *seam, Value name, Text *label) {
    const Values *values = pairing->batch->values;
    text_clear(label);
    text_add(label, seam->path);
    if (name != VALUE_ABSENT) {
        ValueKind kind = value_kind(values, name);
        text_add(label, "#");
        if (kind == KIND_STRING || kind == KIND_KEYWORD)
            text_add(label, value_text(values, name, NULL));
        else
            value_print(values, name, label);
    }
    pairing->history.name = arena_copy(&pairing->batch->arena, label->bytes, label->length);
    pairing->history.warnings[WARNING_HIDDEN_FILES] = seam->hidden_files;
    return !label->failed && pairing_end(pairing);
}

bool plan_carry_out(Plan *plan, const Seam *seam, const Records *records) {
    size_t count = plan->groups.count;
    plan->groups.count = 0;
    plan->pairing.memory = seam->memory;
    for (size_t i = 0; i < count; i++) {
        const Group *group = &plan->groups.items[i];
        pairing_begin(&plan->pairing, records->batch, NULL);
        if (group->first < group->end)
            mark_doubts(&plan->pairing, group, plan->line + records->runs.items[group->first].line);
        pair_runs(&plan->pairing, records, group, plan->naming, plan->line);
        if (!end_history(&plan->pairing, seam, group->name, &plan->label))
            return false;
    }
    return true;
}

void plan_free(Plan *plan) {
    ARRAY_FREE(plan->groups);
    pairing_free(&plan->pairing);
    text_free(&plan->label);
}

/* ---- The history that is held between pieces ---- */

static bool extend_held(Seam *seam, Records *records, const Group *group, uint64_t line) {
    Transfer transfer;
    if (!transfer_begin(&transfer, seam->held.values, records->batch->values))
        return false;
    if (group->name != VALUE_ABSENT)
        seam->held_name = transfer_value(&transfer, group->name);
    for (size_t i = group->first; i < group->end && !seam->pairing.history.error; i++) {
        const Run *run = &records->runs.items[i];
        if (run->kind == RUN_EVENTS)
            transfer_events(&transfer, records->events.items + run->first, run->count);
        if (run->kind == RUN_INTERVALS)
            transfer_intervals(&transfer, records->intervals.items + run->first, run->count);
    }
    if (!transfer_end(&transfer))
        return false;
    pair_runs(&seam->pairing, records, group, seam->naming, line);
    pairing_fits(&seam->pairing, values_bytes(seam->held.values));
    return !seam->pairing.out_of_memory;
}

static bool hold(Seam *seam, Records *records, const Group *group, uint64_t line) {
    if (!batch_clear(&seam->held))
        return false;
    seam->holds_history = true;
    seam->held_name = VALUE_ABSENT;
    seam->pairing.memory = seam->memory;
    pairing_begin(&seam->pairing, &seam->held, NULL);
    mark_doubts(&seam->pairing, group, line + records->runs.items[group->first].line);
    return extend_held(seam, records, group, line);
}

/* If the batch has no other use, a history of any size changes hands without being copied. */
static bool release_held(Seam *seam, Records *records, bool is_alone, Text *label) {
    Batch *batch = records->batch;
    seam->holds_history = false;
    if (!end_history(&seam->pairing, seam, seam->held_name, label))
        return false;
    batch_seal(&seam->held);
    if (!is_alone || batch->histories.count)
        return transfer_history(batch, seam->held.values, &seam->held.histories.items[0]);
    Batch emptied = *batch;
    *batch = seam->held;
    seam->held = emptied;
    records_attach(records, batch);
    return true;
}

/* ---- Grouping ---- */

/* Memory must not grow with the stream, so only recent names are remembered. That catches interleaving. */
static bool note_name(Seam *seam, const Values *values, Group *group, Text *scratch) {
    if (!seam->recent_names && !(seam->recent_names = calloc(RECENT_NAMES, sizeof *seam->recent_names)))
        return false;
    uint64_t hash = group->name;
    if (value_tag(group->name) == TAG_TABLE) {
        text_clear(scratch);
        value_print(values, group->name, scratch);
        hash = XXH3_64bits(scratch->bytes, scratch->length);
    }
    group->is_repeated = seam->recent_names[hash % RECENT_NAMES] == hash;
    seam->recent_names[hash % RECENT_NAMES] = hash;
    return !scratch->failed;
}

/* Takes runs until one names another history. A group with no name yet takes the first that it meets. */
static bool extend_group(Seam *seam, const Records *records, Group *group, Plan *plan) {
    for (; group->end < records->runs.count; group->end++) {
        const Run *run = &records->runs.items[group->end];
        if (seam->naming == NAMING_UNKNOWN && (run->name != VALUE_ABSENT || run->kind != RUN_DAMAGE))
            seam->naming = run->name == VALUE_ABSENT ? NAMING_NONE : NAMING_EACH;
        if (seam->naming != NAMING_EACH)
            continue;
        if (run->name == VALUE_ABSENT) {
            seam->suspect_line = seam->suspect_line ? seam->suspect_line : plan->line + run->line;
            continue;
        }
        if (group->name == VALUE_ABSENT) {
            group->name = run->name;
            if (!note_name(seam, records->batch->values, group, &plan->label))
                return false;
        }
        if (run->name != group->name)
            break;
        seam->suspect_line = 0;
    }
    return true;
}

/* Damage that is the whole file's fault is placed at its last record, or on no line if it has none. */
static void check_ending(Seam *seam, Records *records, const char *failure, uint64_t line) {
    if (!failure && (records->layout == LAYOUT_VECTOR || records->layout == LAYOUT_LIST))
        failure = "the file is cut off: the history's bracket never closes";
    if (!failure && !seam->last_line && seam->has_text && records->layout == LAYOUT_UNKNOWN)
        failure = "the file holds no operation";
    size_t count = records->runs.count;
    if (failure)
        records_add_damage(records, VALUE_ABSENT, "%s", failure);
    if (records->runs.count > count)
        records->runs.items[count].line = (int64_t)seam->last_line - (int64_t)line;
}

static int64_t last_line_of(const Records *records) {
    const Run *run = &records->runs.items[records->runs.count - 1];
    if (run->kind == RUN_EVENTS)
        return records->events.items[run->first + run->count - 1].line;
    return run->kind == RUN_DAMAGE ? run->line
                                   : records->intervals.items[run->first + run->count - 1].event.line;
}

static bool continue_held(Seam *seam, Records *records, bool is_last, Plan *plan, size_t *next) {
    Group group = {.name = value_import(records->batch->values, seam->held.values, seam->held_name)};
    if ((group.name == VALUE_ABSENT && seam->held_name != VALUE_ABSENT) ||
        !extend_group(seam, records, &group, plan) || !extend_held(seam, records, &group, plan->line))
        return false;
    *next = group.end;
    bool takes_all = group.end == records->runs.count;
    return (takes_all && !is_last) || release_held(seam, records, takes_all, &plan->label);
}

bool seam_join(Seam *seam, Records *records, bool is_last, const char *failure, Plan *plan) {
    if (records->out_of_memory)
        return false;
    plan->line = seam->lines + 1;
    seam->lines += records->line;
    seam->layout = records->layout;
    seam->has_text |= records->has_text;
    if (records->runs.count)
        seam->last_line = plan->line + last_line_of(records);
    if (is_last)
        check_ending(seam, records, failure, plan->line);
    size_t next = 0;
    if (records->out_of_memory ||
        (seam->holds_history && !continue_held(seam, records, is_last, plan, &next)))
        return false;
    while (next < records->runs.count) {
        Group group = {next, next, VALUE_ABSENT, seam->suspect_line, false};
        if (!extend_group(seam, records, &group, plan))
            return false;
        next = group.end;
        bool may_go_on = next == records->runs.count && !is_last;
        if (may_go_on ? !hold(seam, records, &group, plan->line) : !ARRAY_PUSH(plan->groups, group))
            return false;
    }
    plan->naming = seam->naming;
    bool is_empty = is_last && !seam->last_line && !records->runs.count && !seam->is_share;
    return !is_empty || ARRAY_PUSH(plan->groups, (Group){.name = VALUE_ABSENT});
}

bool seam_is_settled(const Seam *seam) {
    return seam->layout == LAYOUT_ABANDONED ||
           (seam->naming == NAMING_NONE && seam->holds_history && seam->pairing.history.error);
}

void seam_free(Seam *seam) {
    ARRAY_FREE(seam->leftover);
    free(seam->recent_names);
    batch_free(&seam->held);
    pairing_free(&seam->pairing);
}
