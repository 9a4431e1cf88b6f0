/* Jepsen's releases have put these in front of an operation, in jepsen.log and on the console:
 *
 *   INFO  jepsen.util -
 *   INFO [2020-01-02 03:04:05,678] jepsen worker 1 - jepsen.util
 *   2020-01-02 03:04:05,678{GMT} INFO [jepsen worker 1] jepsen.print:
 *
 * A console's log may also have colour codes, and a CI system's time stamp on every line. */
#include "input/log/columns.h"

#include "base/decimal.h"
#include "history/instant.h"

enum { ESCAPE = 0x1b };

static const char *const types[] = {":invoke", ":ok", ":fail", ":info"};

static inline bool starts_with(const char *at, const char *end, const char *word) {
    return (size_t)(end - at) >= strlen(word) && memcmp(at, word, strlen(word)) == 0;
}

static inline bool is_word(TextSpan column, const char *word) {
    return (size_t)(column.end - column.at) == strlen(word) && memcmp(column.at, word, strlen(word)) == 0;
}

static inline bool is_type(TextSpan column) {
    return is_word(column, types[0]) || is_word(column, types[1]) || is_word(column, types[2]) ||
           is_word(column, types[3]);
}

static bool is_keyword(TextSpan column) { return column.at < column.end && *column.at == ':'; }

/* ---- What surrounds the columns ---- */

static bool is_colour_parameter(char c) { return is_digit(c) || c == ';'; }

/* Passes over gaps, and a terminal's codes such as ESC[1;32m. */
static inline const char *skip_colours(const char *at, const char *end) {
    while (at = skip_gap(at, end), end - at > 2 && at[0] == ESCAPE && at[1] == '[') {
        for (at += 2; at + 1 < end && is_colour_parameter(*at);)
            at++;
        at++;
    }
    return at;
}

/* Returns where the text ends, without such codes. */
static const char *trim_colours(const char *start, const char *end) {
    while (end > start && (end[-1] == 'm' || end[-1] == 'K')) {
        const char *at = end - 1;
        while (at > start && is_colour_parameter(at[-1]))
            at--;
        if (at - start < 2 || at[-1] != '[' || at[-2] != ESCAPE)
            break;
        for (end = at - 2; end > start && (is_gap(end[-1]) || end[-1] == '\r');)
            end--;
    }
    return end;
}

/* Passes over a first column such as 2020-01-02T03:04:05.678Z, which may be in brackets. */
static const char *skip_time_stamp(const char *start, const char *end) {
    static const char shape[] = "0000-00-00T";
    const char *at = start + (start < end && *start == '[');
    for (size_t i = 0; shape[i]; i++, at++)
        if (at == end || (shape[i] == '0' ? !is_digit(*at) : *at != shape[i]))
            return start;
    return skip_colours(next_column(at, end).end, end);
}

/* What follows the name of a logger of operations, or NULL. */
static const char *after_logger(const char *at, const char *end) {
    for (; (at = memchr(at, 'j', (size_t)(end - at))); at++) {
        const char *name_end = starts_with(at, end, "jepsen.util")    ? at + strlen("jepsen.util")
                               : starts_with(at, end, "jepsen.print") ? at + strlen("jepsen.print")
                                                                      : end;
        const char *next = skip_colours(name_end, end);
        if (next == end)
            continue;
        /* With no separator, :nemesis or -1 may come next. */
        bool is_separator = (*next == ':' || *next == '-') &&
                            (next == name_end || next + 1 == end || is_gap(next[1]) || next[1] == ESCAPE);
        if (is_separator || next > name_end)
            return skip_colours(next + is_separator, end);
    }
    return NULL;
}

/* ---- Operations and other text ---- */

static inline bool is_usual_process(TextSpan column) {
    const char *at = column.at;
    while (at < column.end && is_digit(*at))
        at++;
    return (at == column.end && at > column.at) || is_word(column, ":nemesis");
}

/* Whether the column is a type that has lost its end, or has run into the next column. */
static bool resembles_type(TextSpan column) {
    for (size_t i = 0; i < LENGTH(types); i++)
        if (memcmp(column.at, types[i], MIN((size_t)(column.end - column.at), strlen(types[i]))) == 0)
            return true;
    return false;
}

/* Whether the column is a process and a type with no gap between them, or only a no-break space. */
static bool has_lost_gap(TextSpan column) {
    const char *colon = memchr(column.at, ':', (size_t)(column.end - column.at));
    return colon && is_digit(*column.at) && colon + 2 < column.end &&
           resembles_type((TextSpan){colon, column.end});
}

/* Whether a keyword stands between tabs, as the :f does in what is left of a line that has lost its start. */
static bool has_keyword_column(const char *at, const char *end) {
    for (; (at = memmem(at, (size_t)(end - at), "\t:", 2)); at++) {
        TextSpan column = next_column(at, end);
        if (column.end < end && *column.end == '\t')
            return true;
    }
    return false;
}

/* Of a line that is not an operation. With no logger before it, it may continue the error of the operation
 * above, as "3 retries :gave-up" would. So it has to be more like an operation than that. */
static bool is_damaged(const LogLine *line, TextSpan f, TextLayout layout) {
    const char *at = line->process.at, *end = line->end;
    bool is_usual = is_usual_process(line->process);
    if (has_lost_gap(line->process))
        return true;
    if (line->has_logger)
        return (is_usual && (is_keyword(line->type) || is_keyword(f))) ||
               memmem(at, (size_t)(end - at), "\t:", 2);
    if (is_usual && layout == LAYOUT_TABBED && !memchr(at, '\t', (size_t)(end - at)))
        return resembles_type(line->type);
    if (is_usual && (is_keyword(line->type) || (is_keyword(f) && (f.end < end || f.at[-1] == '\t'))))
        return true;
    return layout_is_bare(layout) && (has_keyword_column(at, end) ||
                                      (is_type(line->process) && starts_with(line->process.end, end, "\t:")));
}

/* A process may have any name, but ":type :ok :f :read" is part of a printed map. */
static bool may_name_process(const LogLine *line, TextLayout layout) {
    TextSpan column = line->process;
    return line->has_logger || (layout != LAYOUT_TABBED &&
                                (*column.at == '"' || (is_keyword(column) && !is_word(column, ":type"))));
}

static LineKind classify(const LogLine *line, TextLayout layout, bool is_cut_off) {
    TextSpan process = line->process, type = line->type;
    bool is_usual = is_usual_process(process);
    if (type.at == line->end)
        return (is_usual && is_cut_off) || has_lost_gap(process) ? LINE_DAMAGED : LINE_OTHER;
    if (is_type(type) && (is_usual || *process.end == '\t'))
        return LINE_OPERATION;
    TextSpan f = next_column(type.end, line->end);
    if (is_type(type) && may_name_process(line, layout) && is_keyword(f) && f.end < line->end)
        return LINE_OPERATION;
    if (is_word(process, ":nemesis") && f.at < line->end && (is_keyword(type) || is_keyword(f)))
        return LINE_OPERATION;
    return is_damaged(line, f, layout) ? LINE_DAMAGED : LINE_OTHER;
}

LogLine log_split_line(TextSpan text, TextLayout layout, bool is_cut_off) {
    const char *end = trim_colours(text.at, text.end);
    const char *message = layout_is_bare(layout) ? NULL : after_logger(text.at, end);
    LogLine line = {.has_logger = message, .start = text.at, .end = end};
    line.process = next_column(message ? message : skip_time_stamp(skip_colours(text.at, end), end), end);
    line.type = next_column(line.process.end, end);
    line.kind = classify(&line, layout, is_cut_off);
    return line;
}

/* Reads 2020-01-02 03:04:05,678, whose fraction is optional and may follow a point. */
static Timestamp read_time(const char *at, const char *end) {
    char text[sizeof "2020-01-02 03:04:05.123456789"] = "";
    size_t length = strlen("2020-01-02 03:04:05"), room = MIN((size_t)(end - at), sizeof text - 1);
    if (room < length)
        return NO_TIMESTAMP;
    memcpy(text, at, room);
    if ((text[length] == ',' || text[length] == '.') && is_digit(text[length + 1]))
        for (text[length++] = '.'; is_digit(text[length]);)
            length++;
    text[length] = '\0';
    return instant_read(text, text + length);
}

Timestamp log_time(const LogLine *line) {
    Timestamp last = NO_TIMESTAMP;
    for (const char *at = line->start; line->process.at - at > (ptrdiff_t)strlen("2020-"); at++) {
        Timestamp time = at[strlen("2020")] == '-' ? read_time(at, line->process.at) : NO_TIMESTAMP;
        last = is_timestamp(time) ? time : last;
    }
    return last;
}

bool log_starts_test(TextSpan text) {
    static const char logger[] = "jepsen.core", message[] = "Running test";
    const char *at = memmem(text.at, (size_t)(text.end - text.at), logger, strlen(logger));
    if (!at)
        return false;
    at = skip_colours(at + strlen(logger), text.end);
    at += at < text.end && (*at == ':' || *at == '-');
    return starts_with(skip_colours(at, text.end), text.end, message);
}

bool log_hides_operation(const char *start, const char *end, bool has_spaces) {
    for (const char *at = start; (at = memchr(at, ':', (size_t)(end - at))); at++) {
        const char *before = at;
        while (before > start && is_gap(before[-1]))
            before--;
        if (before == at || before == start)
            continue;
        TextSpan type = next_column(at, end);
        if (type.end < end && is_type(type) &&
            ((at[-1] == '\t' && *type.end == '\t') || (has_spaces && is_digit(before[-1]))))
            return true;
    }
    return false;
}
