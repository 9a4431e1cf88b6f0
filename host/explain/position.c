#include "explain/position.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_PATH_IN_TABLE = 32 };

bool cites_lines(const History *history) {
    return (history->lines || history->first_line) && !history_is_one_line(history);
}

const char *position_unit(const History *history) { return cites_lines(history) ? "line" : "event"; }

static int64_t position_of(const History *history, Time time) {
    return cites_lines(history) ? history_line(history, time) : history_event(history, time);
}

static void add_file(const History *history, Time time, Text *text) {
    if (history_file(history, time))
        text_format(text, " of %s", history_file(history, time));
}

void phrase_position(const History *history, Time time, Text *text) {
    text_format(text, "%s %" PRId64, position_unit(history), position_of(history, time));
    add_file(history, time, text);
}

static bool spans_files(const History *history, const Operation *operation) {
    const char *file = history_file(history, operation->call);
    return file && operation->completion != TIME_NEVER &&
           strcmp(file, history_file(history, operation->completion)) != 0;
}

static bool spans_positions(const History *history, const Operation *operation) {
    return operation->completion != TIME_NEVER &&
           position_of(history, operation->completion) != position_of(history, operation->call);
}

static void add_range(const History *history, const Operation *operation, Text *text) {
    text_format(text, "%" PRId64, position_of(history, operation->call));
    if (spans_positions(history, operation))
        text_format(text, "-%" PRId64, position_of(history, operation->completion));
}

void phrase_lines(const History *history, const Operation *operation, Text *text) {
    if (spans_files(history, operation)) {
        phrase_position(history, operation->call, text);
        text_add(text, " to ");
        phrase_position(history, operation->completion, text);
        return;
    }
    text_format(text, "%s%s ", position_unit(history), spans_positions(history, operation) ? "s" : "");
    add_range(history, operation, text);
    add_file(history, operation->call, text);
}

static void add_short_file(const History *history, Time time, Text *text) {
    const char *path = history_file(history, time);
    if (!path)
        return;
    const char *tail = path + strlen(path) - MIN(strlen(path), (size_t)LONGEST_PATH_IN_TABLE);
    while (((unsigned char)*tail & 0xc0) == 0x80) /* within a character */
        tail++;
    text_format(text, "%s%s:", tail == path ? "" : "...", tail);
}

void phrase_positions(const History *history, const Operation *operation, Text *text) {
    add_short_file(history, operation->call, text);
    if (spans_files(history, operation)) {
        text_format(text, "%" PRId64 " to ", position_of(history, operation->call));
        add_short_file(history, operation->completion, text);
        text_format(text, "%" PRId64, position_of(history, operation->completion));
    } else {
        add_range(history, operation, text);
    }
}
