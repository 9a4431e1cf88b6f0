/* The log format: operations as columns of text, which are process, type, f, value and perhaps an error.
 *
 * In history.txt they start their lines. In jepsen.log they follow a logger's prefix, and lines with no
 * prefix are something else, such as a printed report that repeats the operations. The first operation
 * shows which layout this is. Other lines are passed over, unless they look like a damaged operation: to
 * lose one could change the verdict. */
#include "input/log/columns.h"
#include "input/zeroed_block.h"

#define EXAMPLE "0 :ok :cas [1 2]"

enum { LONGEST_QUOTE = 100 };

/* The length or one letter tells :ok, :fail, :info and :invoke apart. For the nemesis, which may have any
 * word here, the result is not used. */
static EventType type_of(TextSpan column) {
    if (column.end - column.at <= (ptrdiff_t)strlen(":ok"))
        return EVENT_OK;
    if (column.at[1] == 'f')
        return EVENT_FAIL;
    return column.at[3] == 'f' ? EVENT_INFO : EVENT_INVOKE;
}

static Value read_whole_column(Records *records, TextSpan column) {
    const char *end = column.end;
    Value value = records_read_value(records, column.at, &end);
    return column.end == end ? value : VALUE_ABSENT;
}

/* Whether the text is the start of nil, true or false, which would parse as a symbol. */
static bool is_cut_off_word(TextSpan column) {
    static const char *const words[] = {"nil", "true", "false"};
    size_t length = (size_t)(column.end - column.at);
    for (size_t i = 0; i < LENGTH(words); i++)
        if (length < strlen(words[i]) && memcmp(column.at, words[i], length) == 0)
            return true;
    return false;
}

/* These return NULL, or what is wrong. */

static const char *read_value(Records *records, TextSpan rest, bool has_tabs, bool is_cut_off,
                              RecordedEvent *event) {
    if (rest.at == rest.end)
        return event->type == EVENT_NEMESIS && !is_cut_off ? NULL
                                                           : "the operation's line ends before its value; "
                                                             "write nil for none, as in: 0 :invoke :read nil";
    TextSpan column = rest;
    event->value = records_read_value(records, column.at, &column.end);
    if (records->edn.error == EDN_NO_MEMORY)
        return fields_out_of_memory;
    if (is_cut_off && (event->value == VALUE_ABSENT || is_cut_off_word(rest)))
        return "the file ends in the middle of an operation";
    if (log_hides_operation(event->value == VALUE_ABSENT ? rest.at : column.end - 1, rest.end, !has_tabs))
        return "the line holds two operations; lines must end in LF or CRLF";
    const char *after = skip_gap(column.end, rest.end);
    bool is_alone =
        after == rest.end || (has_tabs ? after > column.end && after[-1] == '\t' : after > column.end);
    if (event->value != VALUE_ABSENT && (is_alone || *column.end == '\t'))
        return NULL;
    if (value_matters(event))
        return "the operation's value is not one EDN value, such as 3, \"text\" or [1 2]";
    event->value = value_of_text(records->edn.values, KIND_STRING, rest.at, (size_t)(rest.end - rest.at));
    return event->value == VALUE_ABSENT ? fields_out_of_memory : NULL;
}

/* The nemesis's :f may be a vector, or text with any bracket in it. Between tabs, the column is still
 * plain. */
static Value read_f(Records *records, const LogLine *line, TextSpan *f) {
    Value value = read_whole_column(records, *f);
    const char *tab =
        value == VALUE_ABSENT && f->at[-1] == '\t' ? memchr(f->at, '\t', (size_t)(line->end - f->at)) : NULL;
    if (!tab || records->edn.error == EDN_NO_MEMORY)
        return value;
    f->end = tab;
    value = read_whole_column(records, *f);
    return value != VALUE_ABSENT
               ? value
               : value_of_text(records->edn.values, KIND_STRING, f->at, (size_t)(tab - f->at));
}

static void add_event(Records *records, const LogLine *line, RecordedEvent event) {
    if (!records->keeps_times) {
        records_add_event(records, VALUE_ABSENT, event);
        return;
    }
    records_add_timed_event(records, VALUE_ABSENT, event, log_time(line));
    records_add_survey(records, &(FieldSurvey){.has_dates = true});
}

static const char *add_operation(Records *records, const LogLine *line, bool is_cut_off) {
    const char *end = line->end;
    TextSpan f = next_column(line->type.end, end);
    if (f.at == end)
        return "the operation's line ends before its :f; a whole one is like: " EXAMPLE;
    Values *values = records->edn.values;
    Value who = read_whole_column(records, line->process);
    Value what = who == VALUE_ABSENT ? VALUE_ABSENT : read_f(records, line, &f);
    if (what == VALUE_ABSENT)
        return "the operation's process or :f is not one EDN value; a line is like: " EXAMPLE;
    RecordedEvent event = {.type = type_of(line->type),
                           .process = field_meaning(values, FIELD_PROCESS, who),
                           .f = field_meaning(values, FIELD_F, what),
                           .key = VALUE_ABSENT,
                           .producer = VALUE_ABSENT};
    if (event.f == VALUE_ABSENT)
        return fields_out_of_memory;
    if (event.process == VALUE_ABSENT)
        event.type = EVENT_NEMESIS;
    TextSpan rest = {skip_gap(f.end, end), end};
    const char *problem = read_value(records, rest, f.end < end && *f.end == '\t', is_cut_off, &event);
    if (!problem && what == VALUE_NIL)
        problem = event_imply_f(values, &event);
    if (!problem)
        add_event(records, line, event);
    return problem;
}

/* The problem, and then the start of the text that has it. The message lasts until the next value is read. */
static const char *quoting(Records *records, const char *problem, TextSpan found) {
    if (problem == fields_out_of_memory)
        return problem;
    Text *message = &records->edn.scratch;
    text_clear(message);
    text_format(message, "%s (found: ", problem);
    const char *end = found.end - found.at > LONGEST_QUOTE ? found.at + LONGEST_QUOTE : found.end;
    while (end > found.at && end < found.end && (*end & 0xc0) == 0x80) /* within a character */
        end--;
    for (const char *at = found.at; at < end; at++)
        text_append(message, (unsigned char)*at < ' ' ? " " : at, 1);
    text_add(message, end < found.end ? "...)" : ")");
    return message->failed ? fields_out_of_memory : message->bytes;
}

static const char *read_line(Records *records, TextSpan text, bool is_cut_off) {
    if (has_zeroed_block(text.at, text.end))
        return "the line has a block of NUL bytes, as a crash leaves where text was lost";
    LogLine line = log_split_line(text, records->layout, is_cut_off);
    TextSpan columns = {line.process.at, line.end};
    if (line.kind != LINE_OTHER && !line.has_logger && records->layout == LAYOUT_PREFIXED) {
        /* It is part of a report, unless its first column is a prefix that has lost its gaps. */
        if (!memmem(columns.at, (size_t)(line.process.end - columns.at), "jepsen", strlen("jepsen")))
            return NULL;
        line.kind = LINE_DAMAGED;
    }
    if (line.kind == LINE_OPERATION) {
        if (records->layout == LAYOUT_UNKNOWN)
            records->layout = line.has_logger             ? LAYOUT_PREFIXED
                              : *line.process.end == '\t' ? LAYOUT_TABBED
                                                          : LAYOUT_BARE;
        const char *problem = add_operation(records, &line, is_cut_off);
        return problem ? quoting(records, problem, columns) : NULL;
    }
    if (records->layout == LAYOUT_PREFIXED && log_starts_test(text))
        return "another test starts here, with a fresh state; check the store's folders, or split the log: "
               "csplit LOG '/Running test/' '{*}'";
    if (log_hides_operation(text.at, line.end, line.has_logger || records->layout == LAYOUT_BARE))
        return quoting(
            records,
            "an operation follows a prefix that is not jepsen.util's or jepsen.print's, or in a file "
            "whose others have none; cut the lines down to their columns, as in: " EXAMPLE,
            text);
    if (line.kind == LINE_DAMAGED)
        return quoting(records,
                       "the line is not a whole operation: process, type, f and value, as in: " EXAMPLE,
                       columns);
    return NULL;
}

/* A log can start with anything, so text that no other format claims is read as one. */
static FormatMatch match(const char *at, const char *end) {
    while (at < end) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        if (log_split_line((TextSpan){at, newline ? newline : end}, LAYOUT_UNKNOWN, false).kind ==
            LINE_OPERATION)
            return MATCH_LIKELY;
        at = newline ? newline + 1 : end;
    }
    return MATCH_POSSIBLE;
}

const Format log_format = {
    .suffixes = {".log", ".txt"},
    .has_common_suffixes = true,
    .file_weight = 2,
    .match = match,
    .text = &(const TextSyntax){.read_line = read_line, .parse_weight = 2, .longest_chunk = 1 << 25},
};
