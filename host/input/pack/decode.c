/* Decodes a block into histories. A checksum guards only against accidents, so every count, offset and
 * value in a block is checked before it is used. */
#include "input/pack/decode.h"

#include "history/pairing.h"

#include <assert.h>

enum { MANY_ROWS = 1 << 16 }; /* of values, whose table then outgrows the cache */

/* Where the next history's rows start. */
typedef struct {
    uint64_t operation, nemesis_event, event, line;
} RowPosition;

static bool has_memory(Unpacker *unpacker, bool succeeded) {
    unpacker->out_of_memory |= !succeeded;
    return succeeded;
}

static uint64_t cell(const Unpacker *unpacker, ColumnName name, uint64_t row) {
    return column_at(&unpacker->block.columns[name], row);
}

static bool have_rows(const Unpacker *unpacker, ColumnName first, ColumnName last, uint64_t count) {
    for (ColumnName name = first; name <= last; name++)
        if (unpacker->block.columns[name].count != count)
            return false;
    return true;
}

static bool read_columns(Unpacker *unpacker, uint64_t history_count) {
    const Column *columns = unpacker->block.columns;
    const uint8_t *at = unpacker->bytes, *end = at + unpacker->size;
    for (ColumnName name = 0; at && name < COLUMN_COUNT; name++)
        at = column_read(at, end, &unpacker->block.columns[name]);
    if (at != end)
        return false;
    const Column *strings = &columns[COLUMN_STRINGS];
    return strings->width == 1 && strings->count && strings->bytes[strings->count - 1] == '\0' &&
           columns[COLUMN_VALUE_BYTES].width == 1 && columns[COLUMN_WARNINGS].count % history_count == 0 &&
           have_rows(unpacker, COLUMN_VALUE_KIND, COLUMN_VALUE_LENGTH, columns[COLUMN_VALUE_KIND].count) &&
           have_rows(unpacker, COLUMN_ENDING, COLUMN_PRODUCER, columns[COLUMN_ENDING].count) &&
           have_rows(unpacker, COLUMN_NAME, COLUMN_DURATION, history_count) &&
           have_rows(unpacker, COLUMN_WAIT, COLUMN_ACTION, columns[COLUMN_WAIT].count) &&
           have_rows(unpacker, COLUMN_NEMESIS_TIME, COLUMN_NEMESIS_VALUE, columns[COLUMN_NEMESIS_TIME].count);
}

/* ---- Values, processes and actions ---- */

/* VALUE_ABSENT if the word is no value. */
static Value value_at(const Unpacker *unpacker, ColumnName name, uint64_t row) {
    uint64_t word = cell(unpacker, name, row);
    if (word < unpacker->values.count)
        return unpacker->values.items[word];
    return word <= UINT32_MAX && value_is_immediate((Value)word) ? (Value)word : VALUE_ABSENT;
}

static Value read_scalar(Unpacker *unpacker, Values *values, ValueKind kind, uint64_t length,
                         uint64_t *done) {
    const Column *column = &unpacker->block.columns[COLUMN_VALUE_BYTES];
    if (length > column->count - *done || (kind == KIND_INTEGER && length != WORD))
        return VALUE_ABSENT;
    const uint8_t *bytes = column->bytes + *done;
    *done += length;
    Value value = kind == KIND_INTEGER ? value_integer(values, (int64_t)load_64(bytes))
                                       : value_of_text(values, kind, (const char *)bytes, length);
    has_memory(unpacker, value != VALUE_ABSENT);
    return value;
}

static Value read_collection(Unpacker *unpacker, Values *values, ValueKind kind, uint64_t length,
                             uint64_t *done) {
    if (length > unpacker->block.columns[COLUMN_VALUE_ITEMS].count - *done ||
        (kind == KIND_MAP && length % 2) || (kind == KIND_TAGGED && length != 2) ||
        !has_memory(unpacker, ARRAY_RESERVE(unpacker->items, length)))
        return VALUE_ABSENT;
    for (uint64_t i = 0; i < length; i++)
        unpacker->items.items[i] = value_at(unpacker, COLUMN_VALUE_ITEMS, (*done)++);
    return value_of_items(values, kind, unpacker->items.items, length);
}

/* Names the value of a later row, unless it holds one that has yet to be read. Returns where the items of the
 * row after it begin. */
static uint64_t expect_row(const Unpacker *unpacker, const Values *values, uint64_t row, uint64_t first) {
    const Column *columns = unpacker->block.columns;
    uint64_t kind = cell(unpacker, COLUMN_VALUE_KIND, row), length = cell(unpacker, COLUMN_VALUE_LENGTH, row);
    Value items[LONGEST_EXPECTED];
    bool is_known = kind == KIND_VECTOR && length <= LONGEST_EXPECTED &&
                    first < columns[COLUMN_VALUE_ITEMS].count &&
                    length <= columns[COLUMN_VALUE_ITEMS].count - first && values_are_many(values);
    for (uint64_t i = 0; is_known && i < length; i++)
        is_known = (items[i] = value_at(unpacker, COLUMN_VALUE_ITEMS, first + i)) != VALUE_ABSENT;
    if (is_known)
        values_expect_vector(values, items, length);
    return kind < KIND_VECTOR ? first : first + length;
}

static bool read_values(Unpacker *unpacker, Values *values) {
    uint64_t count = unpacker->block.columns[COLUMN_VALUE_KIND].count, bytes = 0, items = 0;
    if (!has_memory(unpacker, ARRAY_RESERVE(unpacker->values, count + VALUE_TRUE + 1)))
        return false;
    for (unpacker->values.count = 0; unpacker->values.count <= VALUE_TRUE; unpacker->values.count++)
        unpacker->values.items[unpacker->values.count] = (Value)unpacker->values.count;
    for (uint64_t row = 0, ahead = 0, items_ahead = 0; row < count; row++) {
        for (; count > MANY_ROWS && ahead < MIN(count, row + EXPECTED_AHEAD); ahead++)
            items_ahead = expect_row(unpacker, values, ahead, items_ahead);
        uint64_t kind = cell(unpacker, COLUMN_VALUE_KIND, row),
                 length = cell(unpacker, COLUMN_VALUE_LENGTH, row);
        if (kind < KIND_INTEGER || kind > KIND_TAGGED)
            return false;
        Value value = kind < KIND_VECTOR ? read_scalar(unpacker, values, (ValueKind)kind, length, &bytes)
                                         : read_collection(unpacker, values, (ValueKind)kind, length, &items);
        if (value == VALUE_ABSENT)
            return false;
        unpacker->values.items[unpacker->values.count++] = value;
    }
    return true;
}

static bool read_processes(Unpacker *unpacker) {
    uint64_t count = unpacker->block.columns[COLUMN_PROCESSES].count;
    if (!has_memory(unpacker, ARRAY_RESIZE(unpacker->processes, count)))
        return false;
    for (uint64_t row = 0; row < count; row++)
        if ((unpacker->processes.items[row] = value_at(unpacker, COLUMN_PROCESSES, row)) == VALUE_ABSENT)
            return false;
    return true;
}

static bool read_optional(const Unpacker *unpacker, ColumnName name, uint64_t row, Value *value) {
    *value = value_at(unpacker, name, row);
    return *value != VALUE_ABSENT || cell(unpacker, name, row) == VALUE_ABSENT;
}

/* Each action becomes an Operation without its times and process, for the rows to copy. */
static bool read_actions(Unpacker *unpacker, const Values *values) {
    uint64_t count = unpacker->block.columns[COLUMN_ENDING].count;
    if (!has_memory(unpacker, ARRAY_RESIZE(unpacker->actions, count)))
        return false;
    for (uint64_t row = 0; row < count; row++) {
        uint64_t ending = cell(unpacker, COLUMN_ENDING, row);
        Operation *action = &unpacker->actions.items[row];
        *action = (Operation){.completion = ending == ENDING_NONE ? TIME_NEVER : 0,
                              .outcome = (uint32_t)MIN(ending, (uint64_t)OUTCOME_INFO),
                              .f = value_at(unpacker, COLUMN_F, row),
                              .input = value_at(unpacker, COLUMN_INPUT, row),
                              .output = value_at(unpacker, COLUMN_OUTPUT, row)};
        if (ending > ENDING_NONE || value_kind(values, action->f) != KIND_KEYWORD ||
            action->input == VALUE_ABSENT || action->output == VALUE_ABSENT ||
            (ending != OUTCOME_OK && action->output != VALUE_NIL) ||
            !read_optional(unpacker, COLUMN_KEY, row, &action->key) ||
            !read_optional(unpacker, COLUMN_PRODUCER, row, &action->producer))
            return false;
    }
    return true;
}

static void *allocate(Unpacker *unpacker, Batch *batch, size_t size) {
    void *bytes = arena_allocate(&batch->arena, size);
    has_memory(unpacker, bytes != NULL);
    return bytes;
}

static void *keep(Unpacker *unpacker, Batch *batch, const void *bytes, size_t size) {
    void *copy = allocate(unpacker, batch, size);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

static bool can_stay_packed(const Unpacker *unpacker) {
    static const ColumnName narrow[] = {COLUMN_WAIT, COLUMN_SPAN, COLUMN_ACTION};
    bool can = unpacker->is_in_batch && unpacker->block.columns[COLUMN_WAIT].count <= MOST_PACKED_ROWS;
    for (size_t i = 0; i < LENGTH(narrow); i++) {
        const Column *column = &unpacker->block.columns[narrow[i]];
        can &= column->width <= PACKED_NUMBER_BYTES && column->base < PACKED_BASE_LIMIT;
    }
    return can;
}

/* A copy of the block that lasts as long as the batch. NULL without memory. */
static const PackedBlock *keep_block(Unpacker *unpacker, Batch *batch) {
    PackedBlock block = unpacker->block;
    block.actions = keep(unpacker, batch, block.actions, unpacker->actions.count * sizeof *block.actions);
    block.processes =
        keep(unpacker, batch, block.processes, unpacker->processes.count * sizeof *block.processes);
    block.place.path = keep(unpacker, batch, block.place.path, strlen(block.place.path) + 1);
    return keep(unpacker, batch, &block, sizeof block);
}

/* ---- Histories ---- */

static bool read_nemesis_events(Unpacker *unpacker, uint64_t first, History *history, Batch *batch) {
    if (!history->nemesis_event_count)
        return true;
    NemesisEvent *nemesis_events =
        allocate(unpacker, batch, history->nemesis_event_count * sizeof *nemesis_events);
    for (uint32_t i = 0; nemesis_events && i < history->nemesis_event_count; i++) {
        uint64_t time = cell(unpacker, COLUMN_NEMESIS_TIME, first + i);
        nemesis_events[i] = (NemesisEvent){(Time)time, value_at(unpacker, COLUMN_NEMESIS_F, first + i),
                                           value_at(unpacker, COLUMN_NEMESIS_VALUE, first + i)};
        if (time >= history->duration || (i && time < nemesis_events[i - 1].time) ||
            nemesis_events[i].f == VALUE_ABSENT || nemesis_events[i].value == VALUE_ABSENT)
            return false;
    }
    history->nemesis_events = nemesis_events;
    return nemesis_events != NULL;
}

/* Writes them past the batch's last operation, without adding them to its count. */
static bool read_operations(Unpacker *unpacker, const PackedRows *rows, const History *history,
                            Batch *batch) {
    size_t first = batch->operations.count;
    return has_memory(unpacker, ARRAY_RESERVE(batch->operations, first + history->operation_count + 1) &&
                                    ARRAY_RESERVE(unpacker->is_taken, history->duration + 1)) &&
           rows_read_operations(rows, history, unpacker->is_taken.items, batch->operations.items + first);
}

/* `kept` is memory in the batch for the PackedRows, or NULL if the rows are to be unpacked. */
static bool read_rows(Unpacker *unpacker, PackedRows rows, PackedRows *kept, History *history, Batch *batch) {
    if (kept && history->operation_count) {
        *kept = rows;
        history->packed = kept;
        return unpacker->handling != ROWS_PACKED_AND_CHECKED ||
               read_operations(unpacker, &rows, history, batch);
    }
    if (!read_operations(unpacker, &rows, history, batch))
        return false;
    batch->operations.count += history->operation_count;
    return has_memory(unpacker, rows_read_origins(&rows, history, &batch->arena));
}

static bool advance(const Unpacker *unpacker, ColumnName name, uint64_t *position, uint64_t count) {
    if (count > unpacker->block.columns[name].count - *position)
        return false;
    *position += count;
    return true;
}

/* Reads the counts, and moves past the rows that they claim. */
static bool read_extent(const Unpacker *unpacker, uint64_t row, History *history, RowPosition *next) {
    uint64_t operations = cell(unpacker, COLUMN_OPERATION_COUNT, row),
             flags = cell(unpacker, COLUMN_FLAGS, row);
    uint64_t nemesis_events = cell(unpacker, COLUMN_NEMESIS_COUNT, row);
    uint64_t duration = cell(unpacker, COLUMN_DURATION, row);
    *history = (History){.operation_count = (uint32_t)operations,
                         .nemesis_event_count = (uint32_t)nemesis_events,
                         .duration = (Time)duration};
    return advance(unpacker, COLUMN_ACTION, &next->operation, operations) &&
           advance(unpacker, COLUMN_NEMESIS_TIME, &next->nemesis_event, nemesis_events) &&
           advance(unpacker, COLUMN_EVENTS, &next->event, flags & FLAG_EVENTS ? duration : 0) &&
           advance(unpacker, COLUMN_LINES, &next->line, flags & FLAG_LINES ? duration : 0) &&
           duration <= INT32_MAX && duration >= operations + nemesis_events &&
           duration <= 2 * operations + nemesis_events;
}

/* Reads all of a history but its operations, events and lines. */
static bool read_history(Unpacker *unpacker, uint64_t row, RowPosition at, const char *strings,
                         History *history, Batch *batch) {
    uint64_t flags = cell(unpacker, COLUMN_FLAGS, row), line = cell(unpacker, COLUMN_LINE, row);
    uint64_t name = cell(unpacker, COLUMN_NAME, row), error = cell(unpacker, COLUMN_ERROR, row);
    if (MAX(name, error) >= unpacker->block.columns[COLUMN_STRINGS].count)
        return false;
    history->name = strings + name;
    if (flags & FLAG_ERROR) {
        *history = (History){.name = history->name,
                             .error = strings + error,
                             .error_line = line,
                             .too_large = flags & FLAG_TOO_LARGE};
        return true;
    }
    if (outgrows(history->operation_count * sizeof(Operation), unpacker->memory)) {
        *history = (History){.name = history->name, .error = TOO_LARGE_MESSAGE, .too_large = true};
        return true;
    }
    uint64_t kinds =
        unpacker->block.columns[COLUMN_WARNINGS].count / unpacker->block.columns[COLUMN_NAME].count;
    for (uint64_t i = 0; i < MIN(kinds, (uint64_t)READER_WARNING_COUNT); i++)
        history->warnings[i] = (uint32_t)cell(unpacker, COLUMN_WARNINGS, row * kinds + i);
    history->first_line = line;
    history->inputs_copied = flags & FLAG_INPUTS_COPIED;
    history->values_are_keyed = flags & FLAG_VALUES_KEYED;
    history->values_are_plain = flags & FLAG_VALUES_PLAIN;
    history->has_separate_results = flags & FLAG_SEPARATE_RESULTS;
    history->lacks_values = flags & FLAG_LACKS_VALUES;
    history->lacks_inputs = flags & FLAG_LACKS_INPUTS;
    history->lacks_processes = flags & FLAG_LACKS_PROCESSES;
    history->unread_fields =
        flags & (FLAG_LACKS_VALUES | FLAG_LACKS_INPUTS | FLAG_LACKS_PROCESSES) ? strings + error : NULL;
    return read_nemesis_events(unpacker, at.nemesis_event, history, batch);
}

uint8_t *unpacker_block(Unpacker *unpacker, size_t size, Batch *batch) {
    uint8_t *bytes = batch ? arena_allocate(&batch->arena, size + WORD)
                     : ARRAY_RESERVE(unpacker->own_bytes, size + WORD) ? unpacker->own_bytes.items
                                                                       : NULL;
    if (bytes)
        store_64(bytes + size, 0);
    unpacker->bytes = bytes;
    unpacker->size = size;
    unpacker->is_in_batch = batch;
    unpacker->has_read_tables = false;
    return bytes;
}

static bool read_tables(Unpacker *unpacker, uint64_t history_count, Values *values) {
    if (!read_columns(unpacker, history_count) || !read_values(unpacker, values) ||
        !read_processes(unpacker) || !read_actions(unpacker, values))
        return false;
    unpacker->block.actions = unpacker->actions.items;
    unpacker->block.processes = unpacker->processes.items;
    unpacker->block.place = unpacker->place;
    return column_is_below(&unpacker->block.columns[COLUMN_PROCESS], unpacker->processes.count);
}

bool pack_decode(Unpacker *unpacker, uint64_t count, uint64_t first, uint64_t end, Batch *batch) {
    assert(first < end && end <= count);
    if (!(unpacker->has_read_tables = read_tables(unpacker, count, batch->values)))
        return false;
    const Column *column = &unpacker->block.columns[COLUMN_STRINGS];
    const char *strings = unpacker->is_in_batch ? (const char *)column->bytes
                                                : keep(unpacker, batch, column->bytes, column->count);
    unpacker->block.first_in_batch = batch->histories.count;
    unpacker->block.end_in_batch = batch->histories.count + end - first;
    bool stays_packed = can_stay_packed(unpacker);
    const PackedBlock *block = stays_packed ? keep_block(unpacker, batch) : &unpacker->block;
    PackedRows *kept = stays_packed ? allocate(unpacker, batch, (end - first) * sizeof *kept) : NULL;
    if (unpacker->out_of_memory ||
        !has_memory(unpacker, ARRAY_RESERVE(batch->histories, batch->histories.count + end - first)))
        return false;
    RowPosition next = {0};
    for (uint64_t row = 0; row < end; row++) {
        RowPosition at = next;
        History *history = &batch->histories.items[batch->histories.count];
        if (!read_extent(unpacker, row, history, &next))
            return false;
        if (row < first)
            continue;
        PackedRows rows = {block, cell(unpacker, COLUMN_FLAGS, row), at.operation, at.event, at.line};
        if (!read_history(unpacker, row, at, strings, history, batch) ||
            (!history->error &&
             !read_rows(unpacker, rows, kept ? kept + (row - first) : NULL, history, batch)))
            return false;
        batch->histories.count++;
    }
    return true;
}

void unpacker_free(Unpacker *unpacker) {
    ARRAY_FREE(unpacker->own_bytes);
    ARRAY_FREE(unpacker->values);
    ARRAY_FREE(unpacker->items);
    ARRAY_FREE(unpacker->processes);
    ARRAY_FREE(unpacker->actions);
    ARRAY_FREE(unpacker->is_taken);
}
