/* Encodes histories into blocks. A block's operations do few different things, so each is stored as its
 * index in a list of actions, its index in a list of processes, and two small differences of time. */
#include "input/pack/encode.h"

#include "input/pack/column.h"

#include <assert.h>
#include <xxhash.h>

enum { BLOCK_OPERATIONS = 1 << 14, BLOCK_HISTORIES = 1 << 12, FIRST_NUMBER = VALUE_TRUE + 1 };

static void put(Packer *packer, ColumnName name, uint64_t number) {
    packer->failed |= !ARRAY_PUSH(packer->columns[name], number);
}

static void put_value(Packer *packer, ColumnName name, Value value) {
    put(packer, name, transfer_value(&packer->transfer, value));
}

static void put_string(Packer *packer, ColumnName name, const char *string) {
    put(packer, name, string ? packer->strings.length : 0);
    if (string)
        text_append(&packer->strings, string, strlen(string) + 1);
}

/* Numbers distinct rows from 0, and adds each new one to the columns from `first` on. */
static uint64_t number_row(Packer *packer, Values *numbers, const Value *row, size_t width,
                           ColumnName first) {
    Value word = value_of_text(numbers, KIND_STRING, (const char *)row, width * sizeof *row);
    packer->failed |= word == VALUE_ABSENT;
    if (word - FIRST_NUMBER == packer->columns[first].count)
        for (size_t i = 0; i < width; i++)
            put(packer, first + i,
                first + i == COLUMN_ENDING ? row[i] : transfer_value(&packer->transfer, row[i]));
    return word - FIRST_NUMBER;
}

static void put_operations(Packer *packer, const History *history) {
    Time earliest = 0;
    for (uint32_t i = 0; i < history->operation_count; i++) {
        const Operation *operation = &history->operations[i];
        bool is_open = operation->completion == TIME_NEVER;
        assert(operation->call >= earliest && operation->completion > operation->call);
        Value action[] = {is_open ? ENDING_NONE : operation->outcome,
                          operation->f,
                          operation->input,
                          operation->output,
                          operation->key,
                          operation->producer};
        put(packer, COLUMN_WAIT, operation->call - earliest);
        put(packer, COLUMN_SPAN, is_open ? 0 : operation->completion - operation->call);
        put(packer, COLUMN_PROCESS,
            number_row(packer, packer->processes, &operation->process, 1, COLUMN_PROCESSES));
        put(packer, COLUMN_ACTION,
            number_row(packer, packer->actions, action, LENGTH(action), COLUMN_ENDING));
        earliest = operation->call + 1;
    }
}

static void put_history(Packer *packer, const History *history) {
    assert(!history->packed);
    put_string(packer, COLUMN_NAME, history->name);
    put_string(packer, COLUMN_ERROR, history->error ? history->error : history->unread_fields);
    put(packer, COLUMN_FLAGS,
        (history->error ? FLAG_ERROR : 0) | (history->too_large ? FLAG_TOO_LARGE : 0) |
            (history->events ? FLAG_EVENTS : 0) | (history->lines ? FLAG_LINES : 0) |
            (history->inputs_copied ? FLAG_INPUTS_COPIED : 0) |
            (history->values_are_keyed ? FLAG_VALUES_KEYED : 0) |
            (history->values_are_plain ? FLAG_VALUES_PLAIN : 0) |
            (history->has_separate_results ? FLAG_SEPARATE_RESULTS : 0) |
            (history->lacks_values ? FLAG_LACKS_VALUES : 0) |
            (history->lacks_inputs ? FLAG_LACKS_INPUTS : 0) |
            (history->lacks_processes ? FLAG_LACKS_PROCESSES : 0));
    put(packer, COLUMN_LINE, history->error ? history->error_line : history->first_line);
    put(packer, COLUMN_OPERATION_COUNT, history->operation_count);
    put(packer, COLUMN_NEMESIS_COUNT, history->nemesis_event_count);
    put(packer, COLUMN_DURATION, history->duration);
    for (size_t i = 0; i < READER_WARNING_COUNT; i++)
        put(packer, COLUMN_WARNINGS, history->warnings[i]);
    put_operations(packer, history);
    for (uint32_t i = 0; i < history->nemesis_event_count; i++) {
        put(packer, COLUMN_NEMESIS_TIME, history->nemesis_events[i].time);
        put_value(packer, COLUMN_NEMESIS_F, history->nemesis_events[i].f);
        put_value(packer, COLUMN_NEMESIS_VALUE, history->nemesis_events[i].value);
    }
    for (Time time = 0; history->events && time < history->duration; time++)
        put(packer, COLUMN_EVENTS, history->events[time]);
    for (Time time = 0; history->lines && time < history->duration; time++)
        put(packer, COLUMN_LINES, history->lines[time]);
}

static void put_values(Packer *packer) {
    const Values *values = packer->values;
    for (Value value = FIRST_NUMBER; value < values_size(values); value++) {
        ValueKind kind = value_kind(values, value);
        size_t length = value_count(values, value);
        for (size_t i = 0; i < length; i++)
            put(packer, COLUMN_VALUE_ITEMS, value_item(values, value, i));
        if (kind == KIND_INTEGER) {
            word_write((uint64_t)value_as_integer(values, value), &packer->value_bytes);
            length = WORD;
        } else if (kind < KIND_VECTOR) {
            const char *text = value_text(values, value, &length);
            text_append(&packer->value_bytes, text, length);
        }
        put(packer, COLUMN_VALUE_KIND, kind);
        put(packer, COLUMN_VALUE_LENGTH, length);
    }
}

static bool renew(Values **values) {
    if (*values)
        values_clear(*values);
    return *values || (*values = values_new());
}

static bool encode_block(Packer *packer, const Batch *batch, size_t first, size_t end, Text *blocks,
                         Text *index) {
    if (!renew(&packer->values) || !renew(&packer->actions) || !renew(&packer->processes) ||
        !transfer_begin(&packer->transfer, packer->values, batch->values))
        return false;
    packer->failed = false;
    text_clear(&packer->strings);
    text_clear(&packer->value_bytes);
    for (ColumnName name = 0; name < COLUMN_COUNT; name++)
        packer->columns[name].count = 0;
    for (size_t i = first; i < end; i++)
        put_history(packer, &batch->histories.items[i]);
    put_values(packer);
    size_t start = blocks->length;
    for (ColumnName name = 0; name < COLUMN_COUNT; name++) {
        if (name == COLUMN_STRINGS || name == COLUMN_VALUE_BYTES)
            column_write_bytes(name == COLUMN_STRINGS ? &packer->strings : &packer->value_bytes, blocks);
        else
            column_write(packer->columns[name].items, packer->columns[name].count, blocks);
    }
    if (!transfer_end(&packer->transfer) || packer->failed || blocks->failed)
        return false;
    word_write(blocks->length - start, index);
    word_write(end - first, index);
    word_write(packer->columns[COLUMN_ACTION].count, index);
    word_write(XXH3_64bits(blocks->bytes + start, blocks->length - start), index);
    return !index->failed;
}

/* A long history has a block to itself, which a reader that is short of memory need not touch. */
bool pack_encode(Packer *packer, const Batch *batch, Text *blocks, Text *index) {
    const History *histories = batch->histories.items;
    for (size_t first = 0, end = 0; first < batch->histories.count; first = end) {
        size_t operations = histories[end++].operation_count;
        while (end < batch->histories.count && operations < BLOCK_OPERATIONS &&
               end - first < BLOCK_HISTORIES && histories[end].operation_count < BLOCK_OPERATIONS)
            operations += histories[end++].operation_count;
        if (!encode_block(packer, batch, first, end, blocks, index))
            return false;
    }
    return true;
}

void packer_free(Packer *packer) {
    values_free(packer->values);
    values_free(packer->actions);
    values_free(packer->processes);
    for (ColumnName name = 0; name < COLUMN_COUNT; name++)
        ARRAY_FREE(packer->columns[name]);
    text_free(&packer->strings);
    text_free(&packer->value_bytes);
}
