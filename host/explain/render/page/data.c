/* The parts of the data that all tasks share: the nemesis, and where each event is in the source. */
#include "explain/render/page/data.h"

#include "base/decimal.h"

enum {
    MOST_STRING_BYTES = 12 << 20,
    STRING_SHARE_OF_ROOM = 16,
    HEAVIEST_PRINTED = 4 << 20,
    COPIES_OF_A_VALUE = 64
};
enum { MOST_NEMESIS_EVENTS = 10000, BYTES_PER_NEMESIS_EVENT = 8192, LONGEST_NEMESIS_VALUE = 300 };

void page_data_open(PageData *data, const char *name) { text_format(&data->json, ",\"%s\":[", name); }
void page_data_close(PageData *data) { text_add(&data->json, "]"); }

void page_data_number(PageData *data, int64_t number) {
    Text *json = &data->json;
    Decimal decimal;
    const char *digits = decimal_digits(&decimal, (uint64_t)llabs(number));
    if (json->length && json->bytes[json->length - 1] != '[')
        text_append(json, ",", 1);
    if (number < 0)
        text_append(json, "-", 1);
    text_append(json, digits, decimal.length);
}

void page_data_time(PageData *data, Time time) {
    if (time < data->is_used.count)
        data->is_used.items[time] = true;
    page_data_number(data, time == TIME_NEVER ? -1 : (int64_t)time);
}

void page_data_begin(PageData *data, const Explanation *explanation, const PageSelection *selection) {
    const Rechecker *rechecker = &explanation->rechecker;
    uint64_t room = rechecker_room(rechecker);
    data->history = rechecker->history;
    data->string_budget = MIN(room / STRING_SHARE_OF_ROOM, (uint64_t)MOST_STRING_BYTES);
    data->operations_left = selection->shown;
    data->strings =
        (PageStrings){.values = rechecker->values,
                      .longest = LONGEST_STRING,
                      .heaviest = MIN(room / COPIES_OF_A_VALUE + LONGEST_STRING, (uint64_t)HEAVIEST_PRINTED)};
    page_string(&data->strings, "");
    if (ARRAY_RESIZE(data->is_used, data->history->duration + 1))
        memset(data->is_used.items, 0, data->is_used.count);
    else
        data->json.failed = true;
    text_format(&data->json, "{\"unit\":\"%s\",\"realTime\":%d,\"dates\":%d,\"complete\":%d",
                position_unit(data->history), keeps_real_time(rechecker->rules.condition),
                data->history->has_dates, selection->shown >= data->history->operation_count);
    page_data_open(data, "tasks");
}

/* ---- The nemesis ---- */

/* The records nearest to the failure, or the first. Sets the times of the first and the last. */
static size_t add_nemesis_events(PageData *data, const Explanation *explanation, Time *from, Time *to) {
    const NemesisEvent *events = data->history->nemesis_events;
    size_t total = data->history->nemesis_event_count, failure = 0;
    size_t affordable = rechecker_room(&explanation->rechecker) / BYTES_PER_NEMESIS_EVENT + 2;
    size_t count = MIN(total, MIN(affordable, (size_t)MOST_NEMESIS_EVENTS));
    while (explanation->time != TIME_NEVER && failure < total && events[failure].time < explanation->time)
        failure++;
    size_t first = MIN(failure - MIN(failure, count / 2), total - count);
    *from = first ? events[first].time : 0;
    *to = first + count < total ? events[first + count - 1].time : TIME_NEVER;
    data->strings.longest = LONGEST_NEMESIS_VALUE;
    page_data_open(data, "records");
    for (size_t i = first; i < first + count; i++) {
        const NemesisEvent *event = &events[i];
        page_data_time(data, event->time);
        page_data_number(data, page_value(&data->strings, event->f));
        page_data_number(data,
                         event->value == VALUE_NIL ? EMPTY_STRING : page_value(&data->strings, event->value));
    }
    page_data_close(data);
    return total - count;
}

static void add_faults(PageData *data, const Faults *faults, Time from, Time to) {
    page_data_open(data, "faultsKnown");
    page_data_time(data, from);
    page_data_time(data, to);
    page_data_close(data);
    page_data_open(data, "faults");
    for (size_t i = 0; i < faults->count; i++) {
        const NemesisFault *fault = &faults->items[i];
        if (!fault_overlaps(fault, from, to))
            continue;
        page_data_time(data, fault->start);
        page_data_time(data, fault->end);
        page_data_number(data, fault->is_one_off);
        page_data_number(data, page_string(&data->strings, fault->name));
        page_data_number(data, page_value(&data->strings, fault->node));
    }
    page_data_close(data);
}

/* ---- Events ---- */

/* Exactly, and with no trailing zeros. */
static void add_timestamp(Timestamp time, Text *text) {
    bool is_negative = time.whole < 0;
    uint64_t whole = is_negative ? -(uint64_t)time.whole - (time.fraction > 0) : (uint64_t)time.whole;
    uint64_t fraction = is_negative && time.fraction ? TIMESTAMP_UNIT - time.fraction : time.fraction;
    Decimal decimal;
    const char *digits = decimal_digits(&decimal, whole);
    text_add(text, is_negative ? "-" : "");
    text_append(text, digits, decimal.length);
    text_add(text, fraction ? "." : "");
    for (uint64_t weight = TIMESTAMP_UNIT / 10; fraction; fraction %= weight, weight /= 10)
        text_append(text, (char[]){(char)('0' + fraction / weight)}, 1);
}

/* They are text, since they may have more digits than a script's numbers. A letter separates them, because
 * the Python binding takes a number that stands alone in a page for one of its keys. */
static void add_timestamps(PageData *data) {
    text_add(&data->json, ",\"timestamps\":\"");
    for (Time time = 0; time < data->history->duration; time++) {
        if (data->is_used.items[time] && is_timestamp(data->history->timestamps[time]))
            add_timestamp(data->history->timestamps[time], &data->json);
        text_add(&data->json, data->is_used.items[time] ? "t" : "");
    }
    text_add(&data->json, "\"");
}

static void add_files(PageData *data) {
    const History *history = data->history;
    data->strings.longest = LONGEST_STRING;
    page_data_open(data, "files");
    for (Time time = 0; time < history->duration; time++)
        if (data->is_used.items[time])
            page_data_number(data, page_string(&data->strings, history_file(history, time)));
    page_data_close(data);
}

static void add_events(PageData *data) {
    const History *history = data->history;
    bool by_line = cites_lines(history);
    int64_t last_time = 0, last_position = 0;
    page_data_open(data, "events");
    for (Time time = 0; time < history->duration; time++) {
        if (!data->is_used.items[time])
            continue;
        int64_t position = by_line ? history_line(history, time) : history_event(history, time);
        page_data_number(data, time - last_time);
        page_data_number(data, position - last_position);
        last_time = time;
        last_position = position;
    }
    page_data_close(data);
    if (history->file_count)
        add_files(data);
    if (history->timestamps)
        add_timestamps(data);
}

size_t page_data_end(PageData *data, const Explanation *explanation, const Faults *faults) {
    Time from, to;
    page_data_close(data);
    size_t left_out = add_nemesis_events(data, explanation, &from, &to);
    add_faults(data, faults, from, to);
    if (!data->json.failed)
        add_events(data);
    text_add(&data->json, "}");
    data->json.failed |= data->scratch.failed;
    return left_out;
}

void page_data_free(PageData *data) {
    text_free(&data->json);
    text_free(&data->scratch);
    page_strings_free(&data->strings);
    ARRAY_FREE(data->is_used);
}
