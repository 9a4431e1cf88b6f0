/* Finding the columns in a line of history.txt or of a log, and telling an operation from other text. */
#ifndef INPUT_LOG_COLUMNS_H
#define INPUT_LOG_COLUMNS_H

#include "input/text/records.h"

typedef enum { LINE_OTHER, LINE_OPERATION, LINE_DAMAGED } LineKind;

typedef struct {
    LineKind kind;
    bool has_logger;        /* the columns follow the name of a logger of operations */
    TextSpan process, type; /* the first two, which may be empty */
    const char *start;      /* of the line */
    const char *end;        /* of the last column */
} LogLine;

/* `layout` is what the operations so far have shown, and `is_cut_off` says that the line has no newline. */
LogLine log_split_line(TextSpan text, TextLayout layout, bool is_cut_off);

/* The last date and time before the columns, which is the logger's if a CI system added its own. It is taken
 * as UTC. NO_TIMESTAMP if there is none. */
Timestamp log_time(const LogLine *line);

/* Whether it is the line that Jepsen logs before each test. */
bool log_starts_test(TextSpan text);

/* Whether a type such as :ok stands anywhere in the text as a column would: between tabs or, if
 * `has_spaces`, after a digit and spaces. */
bool log_hides_operation(const char *start, const char *end, bool has_spaces);

static inline bool layout_is_bare(TextLayout layout) {
    return layout == LAYOUT_BARE || layout == LAYOUT_TABBED;
}

static inline bool is_gap(char c) { return c == ' ' || c == '\t'; }

static inline const char *skip_gap(const char *at, const char *end) {
    while (at < end && is_gap(*at))
        at++;
    return at;
}

static inline TextSpan next_column(const char *at, const char *end) {
    TextSpan column = {skip_gap(at, end), NULL};
    for (column.end = column.at; column.end < end && !is_gap(*column.end);)
        column.end++;
    return column;
}

#endif
