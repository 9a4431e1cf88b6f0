#include "input/text/records.h"

#include "input/csv/row.h"
#include "input/text/templates.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_PROBLEM = 1000, MOST_WASTED_RECORDS = 4 };

static void forget_values(Records *records) {
    templates_forget(records->templates);
    if (records->path != PATH_GENERAL)
        memset(&records->value_cache, 0, sizeof records->value_cache);
}

void records_attach(Records *records, Batch *batch) {
    records->batch = batch;
    records->edn.values = batch->values;
    forget_values(records);
}

void records_restart(Records *records, TextLayout layout) {
    records->layout = layout;
    records->line = 0;
    records->wasted = 0;
    records->has_text = records->out_of_memory = false;
    records->events.count = records->times.count = records->intervals.count = records->groups.count = 0;
}

void records_free(Records *records) {
    ARRAY_FREE(records->events);
    ARRAY_FREE(records->times);
    ARRAY_FREE(records->members);
    text_free(&records->header);
    text_free(&records->problem);
    csv_parser_free(records->csv);
    records->csv = NULL;
    ARRAY_FREE(records->intervals);
    ARRAY_FREE(records->groups);
    edn_free(&records->edn);
    templates_free(records->templates);
    records->templates = NULL;
}

RecordGroup *records_group(Records *records, RecordKind kind, Value name) {
    if (records->groups.count) {
        RecordGroup *last = &records->groups.items[records->groups.count - 1];
        if (last->kind == kind && last->name == name && kind != RECORD_END)
            return last;
    }
    size_t first = kind == RECORD_INTERVAL ? records->intervals.count : records->events.count;
    if (ARRAY_PUSH(
            records->groups,
            (RecordGroup){.kind = kind, .name = name, .first = (uint32_t)first, .line = records->line}))
        return &records->groups.items[records->groups.count - 1];
    records->out_of_memory = true;
    return NULL;
}

void records_add_event(Records *records, Value name, RecordedEvent event) {
    RecordGroup *group = records_group(records, RECORD_EVENT, name);
    event.line = records->line;
    if (group && ARRAY_PUSH(records->events, event))
        group->count++;
    else
        records->out_of_memory = true;
}

void records_add_timed_event(Records *records, Value name, RecordedEvent event, Timestamp time) {
    records_add_event(records, name, event);
    records->out_of_memory |= !ARRAY_PUSH(records->times, time);
}

void records_add_interval(Records *records, Value name, Interval interval) {
    RecordGroup *group = records_group(records, RECORD_INTERVAL, name);
    interval.event.line = records->line;
    if (group && ARRAY_PUSH(records->intervals, interval))
        group->count++;
    else
        records->out_of_memory = true;
}

void records_add_end_mark(Records *records, Value name) { records_group(records, RECORD_END, name); }

void records_add_survey(Records *records, const FieldSurvey *fields) {
    if (!records->out_of_memory)
        field_survey_add(&records->groups.items[records->groups.count - 1].fields, fields);
}

void records_note_unended(Records *records) {
    if (!records->out_of_memory)
        records->groups.items[records->groups.count - 1].is_unended = true;
}

const char *records_problem(Records *records, const char *format, ...) {
    char problem[LONGEST_PROBLEM];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    text_clear(&records->problem);
    text_add(&records->problem, problem);
    return records->problem.failed ? fields_out_of_memory : text_string(&records->problem);
}

void records_add_damage(Records *records, Value name, const char *format, ...) {
    RecordGroup *group = records_group(records, RECORD_DAMAGED, name);
    if (!group || group->problem)
        return;
    char problem[LONGEST_PROBLEM];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    group->problem = arena_copy(&records->batch->arena, problem, strlen(problem));
    records->out_of_memory |= !group->problem;
}

void records_advance(Records *records, TextCursor *cursor, const char *to) {
    records->line += (uint32_t)count_lines(cursor->at, to);
    cursor->at = to;
}

bool records_take_bracket(Records *records, TextCursor *cursor) {
    char c = *cursor->at;
    if (records->layout == LAYOUT_UNKNOWN && (c == '[' || c == '('))
        records->layout = c == '[' ? LAYOUT_VECTOR : LAYOUT_LIST;
    else if ((records->layout == LAYOUT_VECTOR && c == ']') || (records->layout == LAYOUT_LIST && c == ')'))
        records->layout = LAYOUT_CLOSED;
    else
        return false;
    cursor->at++;
    return true;
}

const char *records_begin_record(Records *records) {
    if (records->layout == LAYOUT_UNKNOWN)
        records->layout = LAYOUT_BARE;
    return records->layout == LAYOUT_CLOSED ? "there is more text after the history's closing bracket" : NULL;
}

/* A damaged line that names two histories has lost a newline. It may hold a record of each, so the damage
 * cannot be put down to the first alone. */
static bool names_one_history(const char *at, const char *end) {
    static const char word[] = "history";
    size_t count = 0;
    for (; (size_t)(end - at) >= strlen(word); at++)
        count += (*at == 'h' || *at == 'H') && strncasecmp(at, word, strlen(word)) == 0;
    return count == 1;
}

bool records_reject(Records *records, TextCursor *cursor, const char *reached, Value name,
                    const char *problem) {
    if (problem == fields_out_of_memory || records->edn.error == EDN_NO_MEMORY) {
        records->out_of_memory = true;
        return false;
    }
    size_t left = (size_t)(cursor->end - cursor->at);
    const char *newline = memchr(cursor->at, '\n', MIN(left, records->longest_record));
    if (!newline && !cursor->is_final && left <= records->longest_record)
        return false;
    const char *next = newline ? newline : cursor->end;
    records->wasted += (uint64_t)(reached - cursor->at);
    if ((!newline && left > records->longest_record) ||
        records->wasted > (uint64_t)MOST_WASTED_RECORDS * LONGEST_RECORD) {
        records_add_damage(records, VALUE_ABSENT, "%s; the rest of the file is not read", problem);
        records->layout = LAYOUT_ABANDONED;
    } else {
        bool is_one_record = records->syntax->has_header ||
                             (records->syntax->named && edn_skip_space(MIN(reached, next), next) == next);
        records_add_damage(records,
                           is_one_record || names_one_history(cursor->at, next) ? name : VALUE_ABSENT, "%s",
                           problem);
    }
    cursor->at = next;
    return true;
}

bool records_reject_unended(Records *records, TextCursor *cursor, const char *reached, Value name) {
    if ((size_t)(reached - cursor->at) > records->longest_record)
        return records_reject(records, cursor, reached, name,
                              records->longest_record == LONGEST_RECORD
                                  ? "the record is longer than the limit of 64 MiB"
                                  : "the record is longer than the limit of a quarter of --memory");
    return cursor->is_final &&
           records_reject(records, cursor, reached, name,
                          "the record is cut off, or a bracket or quote in it never closes");
}

const char *text_first_record(const char *at, const char *end) {
    at = edn_skip_space(at, end);
    return at < end && (*at == '[' || *at == '(') ? edn_skip_space(at + 1, end) : at;
}

/* The next two read one line or record. They return false at the end of the text, or if they need more. */

static bool scan_line(Records *records, const TextSyntax *syntax, TextCursor *cursor) {
    for (; cursor->at < cursor->end && *cursor->at == '\n'; cursor->at++)
        records->line++;
    if (cursor->at == cursor->end)
        return false;
    const char *newline = memchr(cursor->at, '\n', (size_t)(cursor->end - cursor->at));
    const char *next = newline ? newline : cursor->end;
    records->edn.error = EDN_OK;
    if ((!newline && !cursor->is_final) || (size_t)(next - cursor->at) > records->longest_record)
        return records_reject_unended(records, cursor, next, VALUE_ABSENT);
    TextSpan line = {cursor->at, next};
    while (line.end > line.at && (line.end[-1] == '\r' || line.end[-1] == ' ' || line.end[-1] == '\t'))
        line.end--;
    records->has_text |= line.end > line.at;
    size_t count = records->events.count;
    const char *problem = syntax->read_line(records, line, !newline);
    if (problem)
        return records_reject(records, cursor, next, VALUE_ABSENT, problem);
    if (!newline && records->events.count > count)
        records_note_unended(records);
    cursor->at = next;
    return true;
}

static bool scan_record(Records *records, const TextSyntax *syntax, TextCursor *cursor) {
    if (syntax->has_header)
        return cursor->at < cursor->end && syntax->read_record(records, cursor);
    if (syntax->fast_path && records->path != PATH_GENERAL)
        syntax->fast_path(records, cursor);
    const char *at = cursor->at;
    uint32_t lines = 0;
    for (; at < cursor->end && edn_is_space(*at); at++)
        lines += *at == '\n';
    records->line += lines;
    cursor->at = at;
    if (at == cursor->end)
        return false;
    records->has_text = true;
    return syntax->read_record(records, cursor);
}

const char *records_scan(Records *records, const TextSyntax *syntax, const char *at, const char *end,
                         bool is_final) {
    assert(!syntax->read_line != !syntax->read_record);
    TextCursor cursor = {at, end, is_final};
    if (records->syntax && records->syntax->named != syntax->named)
        forget_values(records); /* the same text means something else */
    records->syntax = syntax;
    records->edn.error = EDN_OK;
    while (!records->out_of_memory && records->layout != LAYOUT_ABANDONED &&
           (syntax->read_line ? scan_line(records, syntax, &cursor) : scan_record(records, syntax, &cursor)))
        assert(at <= cursor.at && cursor.at <= end);
    if (records->layout == LAYOUT_ABANDONED)
        return end;
    assert(!is_final || cursor.at == end || records->out_of_memory);
    return cursor.at;
}
