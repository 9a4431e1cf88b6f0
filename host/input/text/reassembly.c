/* The first undamaged record shows whether a text is one history or a stream of named ones. In a stream, a
 * record that is damaged or has no name makes the history around it an error. Between two histories it
 * makes both errors, since it may belong to either, and a verdict without it could be wrong.
 *
 * An end mark ends a history too, whether or not the histories have names. */
#include "input/text/reassembly.h"

#include "history/transfer.h"

#include <assert.h>
#include <inttypes.h>
#include <xxhash.h>

enum { RECENT_NAMES = 1 << 12, MOST_LINES_BEFORE_MARK = 1000000 };

/* ---- Pairing one history's records ---- */

static void fail_if_suspect(Pairing *pairing, const HistoryRange *range, uint64_t line) {
    if (range->suspect_line)
        pairing_fail(
            pairing, range->suspect_line,
            "a record just before this history is damaged or has no name, and may be one of its own");
    if (range->is_repeated)
        pairing_fail(pairing, line,
                     "an earlier history has the same name; the records of a history must be adjacent");
}

/* Only formats whose times are always read are surveyed, so that keeping times adds no warning. */
static void add_times(Pairing *pairing, const Records *records, const RecordGroup *group) {
    const Timestamp *times = records->times.items + group->first;
    if (records->syntax->named)
        time_survey_add(&pairing->times, times, group->count);
    pairing_add_times(pairing, times, group->count);
}

void reassembly_pair_group(Pairing *pairing, const Records *records, const RecordGroup *group, Naming naming,
                           uint64_t line) {
    if (group->kind == RECORD_DAMAGED)
        pairing_fail_at_record(pairing, pairing_records(pairing), line + group->line, group->problem);
    else if (naming == NAMING_EACH && group->name == VALUE_ABSENT && group->kind != RECORD_END)
        pairing_fail(pairing, line + group->line, "the record names no history, though earlier ones do");
    else if (naming == NAMING_NONE && group->name != VALUE_ABSENT)
        pairing_fail(pairing, line + group->line,
                     "the record names a history, though the first one does not");
    else if (group->kind == RECORD_EVENT)
        pairing_add(pairing, records->events.items + group->first, group->count, line);
    else if (group->kind == RECORD_INTERVAL)
        pairing_add_intervals(pairing, records->intervals.items + group->first, group->count, line);
    if (group->kind == RECORD_EVENT && records->times.count)
        add_times(pairing, records, group);
    field_survey_add(&pairing->fields, &group->fields);
    if (group->is_unended)
        pairing->history.warnings[WARNING_LAST_LINE] = pairing_records(pairing);
}

static void pair_range(Pairing *pairing, const Records *records, const HistoryRange *range, Naming naming,
                       uint64_t line) {
    assert(range->first <= range->end && range->end <= records->groups.count);
    for (size_t i = range->first; i < range->end; i++)
        reassembly_pair_group(pairing, records, &records->groups.items[i], naming, line);
}

void add_history_name(const Values *values, const char *path, Value name, Text *label) {
    text_add(label, path);
    if (name == VALUE_ABSENT)
        return;
    ValueKind kind = value_kind(values, name);
    text_add(label, "#");
    if (kind == KIND_STRING || kind == KIND_KEYWORD)
        text_add(label, value_text(values, name, NULL));
    else
        value_print(values, name, label);
}

/* `name` is the range's, in the pairing's table. Histories that only end marks divide are numbered. */
static bool end_history(Pairing *pairing, const Reassembly *reassembly, const HistoryRange *range, Value name,
                        Text *label) {
    text_clear(label);
    add_history_name(pairing->batch->values, reassembly->path, name, label);
    if (name == VALUE_ABSENT && (range->is_marked || range->marks_before))
        text_format(label, "#%" PRIu64, range->marks_before);
    pairing->history.name = arena_copy(&pairing->batch->arena, label->bytes, label->length);
    pairing->history.warnings[WARNING_HIDDEN_FILES] = reassembly->hidden_files;
    return !label->failed && pairing_end(pairing);
}

bool pending_histories_pair(PendingHistories *pending, const Reassembly *reassembly, const Records *records) {
    size_t count = pending->ranges.count;
    pending->ranges.count = 0;
    pending->pairing.memory = reassembly->memory;
    for (size_t i = 0; i < count; i++) {
        const HistoryRange *range = &pending->ranges.items[i];
        pairing_begin(&pending->pairing, records->batch, NULL);
        if (range->first < range->end)
            fail_if_suspect(&pending->pairing, range,
                            pending->line + records->groups.items[range->first].line);
        pair_range(&pending->pairing, records, range, pending->naming, pending->line);
        if (!end_history(&pending->pairing, reassembly, range, range->name, &pending->label))
            return false;
    }
    return true;
}

void pending_histories_free(PendingHistories *pending) {
    ARRAY_FREE(pending->ranges);
    pairing_free(&pending->pairing);
    text_free(&pending->label);
}

/* ---- The history that is held between chunks ---- */

static bool extend_held(Reassembly *reassembly, Records *records, const HistoryRange *range, uint64_t line) {
    Transfer transfer;
    if (!transfer_begin(&transfer, reassembly->held.values, records->batch->values))
        return false;
    if (range->name != VALUE_ABSENT)
        reassembly->held_name = transfer_value(&transfer, range->name);
    for (size_t i = range->first; i < range->end && !reassembly->pairing.history.error; i++) {
        RecordGroup *group = &records->groups.items[i];
        group->fields.for_value.names = transfer_value(&transfer, group->fields.for_value.names);
        group->fields.for_other.names = transfer_value(&transfer, group->fields.for_other.names);
        if (group->kind == RECORD_EVENT)
            transfer_events(&transfer, records->events.items + group->first, group->count);
        if (group->kind == RECORD_INTERVAL)
            transfer_intervals(&transfer, records->intervals.items + group->first, group->count);
    }
    if (!transfer_end(&transfer))
        return false;
    pair_range(&reassembly->pairing, records, range, reassembly->naming, line);
    pairing_fits(&reassembly->pairing, values_bytes(reassembly->held.values));
    return !reassembly->pairing.out_of_memory;
}

static bool hold(Reassembly *reassembly, Records *records, const HistoryRange *range, uint64_t line) {
    assert(!reassembly->holds_history && range->first < range->end);
    if (!batch_clear(&reassembly->held))
        return false;
    reassembly->holds_history = true;
    reassembly->held_name = VALUE_ABSENT;
    reassembly->pairing.memory = reassembly->memory;
    pairing_begin(&reassembly->pairing, &reassembly->held, NULL);
    fail_if_suspect(&reassembly->pairing, range, line + records->groups.items[range->first].line);
    return extend_held(reassembly, records, range, line);
}

/* Ends the held history, and moves it to the records' batch. If that batch holds nothing else, the two
 * batches are swapped, so that a huge history is never copied. */
static bool release_held(Reassembly *reassembly, Records *records, const HistoryRange *range, Text *label) {
    Batch *batch = records->batch;
    bool is_alone = range->end == records->groups.count;
    reassembly->holds_history = false;
    if (!end_history(&reassembly->pairing, reassembly, range, reassembly->held_name, label))
        return false;
    batch_seal(&reassembly->held);
    if (!is_alone || batch->histories.count)
        return transfer_history(batch, reassembly->held.values, &reassembly->held.histories.items[0]);
    Batch emptied = *batch;
    *batch = reassembly->held;
    reassembly->held = emptied;
    records_attach(records, batch);
    return true;
}

/* ---- Grouping ---- */

/* Notes whether the name has been used before. Memory must not grow with the stream, so only recent names
 * are remembered, which is enough to catch histories that are interleaved. */
static bool note_name(Reassembly *reassembly, const Values *values, HistoryRange *range, Text *scratch) {
    if (!reassembly->recent_names &&
        !(reassembly->recent_names = calloc(RECENT_NAMES, sizeof *reassembly->recent_names)))
        return false;
    uint64_t hash = range->name;
    if (value_tag(range->name) == TAG_TABLE) {
        text_clear(scratch);
        value_print(values, range->name, scratch);
        hash = XXH3_64bits(scratch->bytes, scratch->length);
    }
    range->is_repeated = reassembly->recent_names[hash % RECENT_NAMES] == hash;
    reassembly->recent_names[hash % RECENT_NAMES] = hash;
    return !scratch->failed;
}

/* Extends the range over groups until one names another history, or up to and including an end mark. A range
 * with no name yet takes the first that it meets. False without memory. */
static bool extend_range(Reassembly *reassembly, const Records *records, HistoryRange *range,
                         PendingHistories *pending) {
    range->marks_before = reassembly->marks;
    for (; range->end < records->groups.count && !range->is_marked; range->end++) {
        const RecordGroup *group = &records->groups.items[range->end];
        if (reassembly->naming == NAMING_UNKNOWN)
            reassembly->naming = naming_shown_by(group);
        bool is_named = reassembly->naming == NAMING_EACH && group->name != VALUE_ABSENT;
        if (is_named && range->name == VALUE_ABSENT) {
            range->name = group->name;
            if (!note_name(reassembly, records->batch->values, range, &pending->label))
                return false;
        }
        if (is_named && group->name != range->name)
            break;
        range->is_marked = group->kind == RECORD_END;
        if (is_named || range->is_marked)
            reassembly->suspect_line = 0;
        else if (reassembly->naming == NAMING_EACH && !reassembly->suspect_line)
            reassembly->suspect_line = pending->line + group->line;
    }
    reassembly->marks += range->is_marked;
    return true;
}

/* Adds damage if the text ended badly. It is reported at the line of the last record, or with no line if
 * there is none. */
static void check_ending(Reassembly *reassembly, Records *records, const char *failure, uint64_t line) {
    if (!failure && (records->layout == LAYOUT_VECTOR || records->layout == LAYOUT_LIST))
        failure = "the file is cut off: the history's bracket never closes";
    if (!failure && !reassembly->last_line && reassembly->has_text && records->layout == LAYOUT_UNKNOWN)
        failure = records->syntax->has_header && !records->header.length
                      ? "the file has no header, such as process,f,value,call,return"
                      : "the file holds no operation, such as {:process 0, :type :invoke, :f :read} or the "
                        "same in JSON, CSV or Jepsen's columns";
    size_t count = records->groups.count;
    if (failure)
        records_add_damage(records, VALUE_ABSENT, "%s", failure);
    if (records->groups.count > count)
        records->groups.items[count].line = (int64_t)reassembly->last_line - (int64_t)line;
}

static int64_t last_line_of(const Records *records) {
    const RecordGroup *group = &records->groups.items[records->groups.count - 1];
    if (group->kind == RECORD_EVENT)
        return records->events.items[group->first + group->count - 1].line;
    return group->kind == RECORD_INTERVAL
               ? records->intervals.items[group->first + group->count - 1].event.line
               : group->line;
}

static bool may_go_on(const Records *records, const HistoryRange *range, bool is_last) {
    return range->end == records->groups.count && !range->is_marked && !is_last;
}

static bool continue_held(Reassembly *reassembly, Records *records, bool is_last, PendingHistories *pending,
                          size_t *next) {
    HistoryRange range = {
        .name = value_import(records->batch->values, reassembly->held.values, reassembly->held_name)};
    if ((range.name == VALUE_ABSENT && reassembly->held_name != VALUE_ABSENT) ||
        !extend_range(reassembly, records, &range, pending) ||
        !extend_held(reassembly, records, &range, pending->line))
        return false;
    *next = range.end;
    return may_go_on(records, &range, is_last) || release_held(reassembly, records, &range, &pending->label);
}

uint64_t reassembly_advance(Reassembly *reassembly, Records *records, bool is_last, const char *failure) {
    uint64_t line = reassembly->lines + 1;
    reassembly->lines += records->line;
    reassembly->layout = records->layout;
    reassembly->has_text |= records->has_text;
    if (records->groups.count)
        reassembly->last_line = line + last_line_of(records);
    if (is_last)
        check_ending(reassembly, records, failure, line);
    return line;
}

bool reassembly_add(Reassembly *reassembly, Records *records, bool is_last, const char *failure,
                    PendingHistories *pending) {
    if (records->out_of_memory)
        return false;
    pending->line = reassembly_advance(reassembly, records, is_last, failure);
    size_t next = 0;
    if (records->out_of_memory ||
        (reassembly->holds_history && !continue_held(reassembly, records, is_last, pending, &next)))
        return false;
    while (next < records->groups.count) {
        HistoryRange range = {
            .first = next, .end = next, .name = VALUE_ABSENT, .suspect_line = reassembly->suspect_line};
        if (!extend_range(reassembly, records, &range, pending))
            return false;
        assert(range.end > next);
        next = range.end;
        if (may_go_on(records, &range, is_last) ? !hold(reassembly, records, &range, pending->line)
                                                : !ARRAY_PUSH(pending->ranges, range))
            return false;
    }
    pending->naming = reassembly->naming;
    assert(!is_last || !reassembly->holds_history);
    bool is_empty = is_last && !reassembly->last_line && !records->groups.count && !reassembly->is_shard;
    return !is_empty || ARRAY_PUSH(pending->ranges, (HistoryRange){.name = VALUE_ABSENT});
}

/* An error does not end a text at once, since an end mark and other histories may follow. */
bool reassembly_is_over(const Reassembly *reassembly) {
    return reassembly->layout == LAYOUT_ABANDONED ||
           (reassembly->naming == NAMING_NONE && reassembly->holds_history &&
            reassembly->pairing.history.error && !reassembly->marks &&
            reassembly->lines > MOST_LINES_BEFORE_MARK);
}

void reassembly_free(Reassembly *reassembly) {
    ARRAY_FREE(reassembly->leftover);
    text_free(&reassembly->header);
    free(reassembly->recent_names);
    batch_free(&reassembly->held);
    pairing_free(&reassembly->pairing);
}
