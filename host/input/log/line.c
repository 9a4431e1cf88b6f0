/* The log format: operations as columns of text, which are process, type, f, value and perhaps an error.
 *
 * In history.txt they start their lines. In jepsen.log they follow a logger's prefix, and lines with no
 * prefix are something else, such as a printed report that repeats the operations. The first operation
 * shows which layout this is. Other lines are passed over, unless they look like a damaged operation: to
 * lose one could change the verdict. */
#include "input/text/records.h"

typedef enum { LINE_OTHER, LINE_OPERATION, LINE_DAMAGED } LineKind;

static bool is_gap(char c) { return c == ' ' || c == '\t'; }

static const char *skip_gap(const char *at, const char *end) {
    while (at < end && is_gap(*at))
        at++;
    return at;
}

static TextSpan next_column(const char *at, const char *end) {
    TextSpan column = {skip_gap(at, end), NULL};
    for (column.end = column.at; column.end < end && !is_gap(*column.end);)
        column.end++;
    return column;
}

static inline bool starts_with(const char *at, const char *end, const char *word) {
    return (size_t)(end - at) >= strlen(word) && memcmp(at, word, strlen(word)) == 0;
}

static inline bool is_word(TextSpan column, const char *word) {
    return (size_t)(column.end - column.at) == strlen(word) && memcmp(column.at, word, strlen(word)) == 0;
}

static bool is_type(TextSpan column) {
    return is_word(column, ":invoke") || is_word(column, ":ok") || is_word(column, ":fail") ||
           is_word(column, ":info");
}

/* One letter tells :ok, :fail, :info and :invoke apart. For the nemesis, which may have any word here, the
 * result is not used. */
static EventType type_of(TextSpan column) {
    if (column.at[1] == 'o')
        return EVENT_OK;
    if (column.at[1] == 'f')
        return EVENT_FAIL;
    return column.at[3] == 'f' ? EVENT_INFO : EVENT_INVOKE;
}

static bool is_usual_process(TextSpan column) {
    const char *at = column.at;
    while (at < column.end && *at >= '0' && *at <= '9')
        at++;
    return (at == column.end && at > column.at) || is_word(column, ":nemesis");
}

/* What follows the name of a logger of operations, or NULL. */
static const char *after_logger(const char *at, const char *end) {
    for (; (at = memchr(at, 'j', (size_t)(end - at))); at++) {
        const char *next = starts_with(at, end, "jepsen.util")    ? at + strlen("jepsen.util")
                           : starts_with(at, end, "jepsen.print") ? at + strlen("jepsen.print")
                                                                  : NULL;
        next = next ? skip_gap(next, end) : end;
        if (next < end && (*next == ':' || *next == '-'))
            return skip_gap(next + 1, end);
    }
    return NULL;
}

/* Whether a type such as :ok stands anywhere in the text as a column would: between tabs or, if
 * `has_spaces`, after a digit and spaces. */
static bool hides_operation(const char *start, const char *end, bool has_spaces) {
    for (const char *at = start; (at = memchr(at, ':', (size_t)(end - at))); at++) {
        const char *before = at;
        while (before > start && is_gap(before[-1]))
            before--;
        if (before == at || before == start)
            continue;
        TextSpan type = next_column(at, end);
        if (type.end < end && is_type(type) &&
            ((at[-1] == '\t' && *type.end == '\t') || (has_spaces && before[-1] >= '0' && before[-1] <= '9')))
            return true;
    }
    return false;
}

static LineKind classify(TextSpan process, TextSpan type, const char *end, bool is_cut_off) {
    bool is_usual = is_usual_process(process);
    if (type.at == end)
        return is_usual && is_cut_off ? LINE_DAMAGED : LINE_OTHER;
    if (is_type(type) && (is_usual || *process.end == '\t'))
        return LINE_OPERATION;
    TextSpan f = next_column(type.end, end);
    if (is_usual && (*type.at == ':' || (f.at < end && *f.at == ':')))
        return is_word(process, ":nemesis") && f.at < end ? LINE_OPERATION : LINE_DAMAGED;
    return LINE_OTHER;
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
                                                           : "the operation's line ends before its value";
    TextSpan column = rest;
    event->value = records_read_value(records, column.at, &column.end);
    if (records->edn.error == EDN_NO_MEMORY)
        return fields_out_of_memory;
    if (is_cut_off && (event->value == VALUE_ABSENT || is_cut_off_word(rest)))
        return "the file ends in the middle of an operation";
    if (hides_operation(event->value == VALUE_ABSENT ? rest.at : column.end - 1, rest.end, !has_tabs))
        return "the line holds two operations; lines must end in LF or CRLF";
    const char *after = skip_gap(column.end, rest.end);
    bool is_alone =
        after == rest.end || (has_tabs ? after > column.end && after[-1] == '\t' : after > column.end);
    if (event->value != VALUE_ABSENT && (is_alone || *column.end == '\t'))
        return NULL;
    if (value_matters(event))
        return "the operation's value is not one EDN value";
    event->value = value_of_text(records->edn.values, KIND_STRING, rest.at, (size_t)(rest.end - rest.at));
    return event->value == VALUE_ABSENT ? fields_out_of_memory : NULL;
}

static const char *add_operation(Records *records, TextSpan process, TextSpan type, const char *end,
                                 bool is_cut_off) {
    TextSpan f = next_column(type.end, end);
    Values *values = records->edn.values;
    Value who = read_whole_column(records, process);
    Value what = who == VALUE_ABSENT || f.at == end ? VALUE_ABSENT : read_whole_column(records, f);
    if (what == VALUE_ABSENT)
        return f.at == end ? "the operation's line ends before its :f"
                           : "the operation's columns are malformed";
    RecordedEvent event = {.type = type_of(type),
                           .process = field_meaning(values, FIELD_PROCESS, who),
                           .f = field_meaning(values, FIELD_F, what),
                           .key = VALUE_ABSENT,
                           .producer = VALUE_ABSENT};
    if (event.f == VALUE_ABSENT)
        return fields_out_of_memory;
    if (event.process == VALUE_ABSENT)
        event.type = EVENT_NEMESIS;
    const char *problem =
        read_value(records, (TextSpan){skip_gap(f.end, end), end}, *f.end == '\t', is_cut_off, &event);
    if (!problem)
        records_add_event(records, VALUE_ABSENT, event);
    return problem;
}

static const char *read_line(Records *records, TextSpan line, bool is_cut_off) {
    const char *at = line.at, *end = line.end;
    const char *message = records->layout == LAYOUT_BARE ? NULL : after_logger(at, end);
    TextSpan process = next_column(message ? message : at, end), type = next_column(process.end, end);
    LineKind kind = classify(process, type, end, is_cut_off);
    if (kind != LINE_OTHER && !message && records->layout == LAYOUT_PREFIXED)
        return NULL;
    if (kind == LINE_OPERATION) {
        records->layout = message ? LAYOUT_PREFIXED : LAYOUT_BARE;
        return add_operation(records, process, type, end, is_cut_off);
    }
    bool expects_operation = message || records->layout == LAYOUT_BARE;
    if (kind == LINE_DAMAGED ||
        (expects_operation && memmem(process.at, (size_t)(end - process.at), "\t:", 2)))
        return "the line is not a whole operation: process, type, f and value";
    if (hides_operation(at, end, expects_operation))
        return "an operation follows a prefix that is not jepsen.util's or jepsen.print's";
    return NULL;
}

/* A log can start with anything, so text that no other format claims is read as one. */
static FormatMatch match(const char *at, const char *end) {
    (void)at, (void)end;
    return MATCH_POSSIBLE;
}

const Format log_format = {
    .suffixes = {".log", ".txt"},
    .has_common_suffixes = true,
    .file_weight = 2,
    .match = match,
    .text = &(const TextSyntax){.read_line = read_line, .parse_weight = 2, .longest_chunk = 1 << 25},
};
