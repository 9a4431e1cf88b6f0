/* Blocks into histories. A checksum guards against accidents only, so nothing in a block is trusted.
 *
 * The search needs a history's times to be distinct. Each event marks its time without looking, and if there
 * were exactly `duration` events and every time is marked, they are. */
#include "input/pack/decode.h"

#include "history/pairing.h"

/* Where the next history's rows start. */
typedef struct {
    uint64_t operation, disturbance, event, line;
} Position;

static bool has_memory(Unpacker *unpacker, bool succeeded) {
    unpacker->out_of_memory |= !succeeded;
    return succeeded;
}

static uint64_t cell(const Unpacker *unpacker, ColumnName name, uint64_t row) {
    return column_at(&unpacker->columns[name], row);
}

static bool have_rows(const Unpacker *unpacker, ColumnName first, ColumnName last, uint64_t count) {
    for (ColumnName name = first; name <= last; name++)
        if (unpacker->columns[name].count != count)
            return false;
    return true;
}

static bool read_columns(Unpacker *unpacker, uint64_t history_count) {
    const Column *columns = unpacker->columns;
    const uint8_t *at = unpacker->block.items, *end = at + unpacker->block.count;
    for (ColumnName name = 0; at && name < COLUMN_COUNT; name++)
        at = column_read(at, end, &unpacker->columns[name]);
    if (at != end)
        return false;
    const Column *strings = &columns[COLUMN_STRINGS];
    return strings->width == 1 && strings->count && strings->bytes[strings->count - 1] == '\0' &&
           columns[COLUMN_VALUE_BYTES].width == 1 && columns[COLUMN_WARNINGS].count % history_count == 0 &&
           have_rows(unpacker, COLUMN_VALUE_KIND, COLUMN_VALUE_LENGTH, columns[COLUMN_VALUE_KIND].count) &&
           have_rows(unpacker, COLUMN_ENDING, COLUMN_PRODUCER, columns[COLUMN_ENDING].count) &&
           have_rows(unpacker, COLUMN_NAME, COLUMN_DURATION, history_count) &&
           have_rows(unpacker, COLUMN_WAIT, COLUMN_ACTION, columns[COLUMN_WAIT].count) &&
           have_rows(unpacker, COLUMN_DISTURBANCE_TIME, COLUMN_DISTURBANCE_VALUE,
                     columns[COLUMN_DISTURBANCE_TIME].count);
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
    const Column *column = &unpacker->columns[COLUMN_VALUE_BYTES];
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
    if (length > unpacker->columns[COLUMN_VALUE_ITEMS].count - *done || (kind == KIND_MAP && length % 2) ||
        (kind == KIND_TAGGED && length != 2) || !has_memory(unpacker, ARRAY_RESERVE(unpacker->items, length)))
        return VALUE_ABSENT;
    for (uint64_t i = 0; i < length; i++)
        unpacker->items.items[i] = value_at(unpacker, COLUMN_VALUE_ITEMS, (*done)++);
    return value_of_items(values, kind, unpacker->items.items, length);
}

static bool read_values(Unpacker *unpacker, Values *values) {
    uint64_t count = unpacker->columns[COLUMN_VALUE_KIND].count, bytes = 0, items = 0;
    if (!has_memory(unpacker, ARRAY_RESERVE(unpacker->values, count + VALUE_TRUE + 1)))
        return false;
    for (unpacker->values.count = 0; unpacker->values.count <= VALUE_TRUE; unpacker->values.count++)
        unpacker->values.items[unpacker->values.count] = (Value)unpacker->values.count;
    for (uint64_t row = 0; row < count; row++) {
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
    uint64_t count = unpacker->columns[COLUMN_PROCESSES].count;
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

/* An action is an operation to be copied. Its completion is TIME_NEVER, or 0 until that is known. */
static bool read_actions(Unpacker *unpacker, const Values *values) {
    uint64_t count = unpacker->columns[COLUMN_ENDING].count;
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

static bool read_rows(Unpacker *unpacker) {
    const size_t limits[] = {TIME_NEVER, TIME_NEVER, unpacker->processes.count, unpacker->actions.count};
    uint64_t count = unpacker->columns[COLUMN_WAIT].count;
    if (!has_memory(unpacker, ARRAY_RESERVE(unpacker->rows, LENGTH(limits) * count + 1)))
        return false;
    for (size_t i = 0; i < LENGTH(limits); i++)
        if (!column_expand(&unpacker->columns[COLUMN_WAIT + i], (uint32_t)limits[i],
                           unpacker->rows.items + i * count))
            return false;
    return true;
}

/* ---- Histories ---- */

/* Returns how many events it marked, or more than any duration if it met a time that is out of range. */
__attribute__((noinline)) static uint64_t read_operations(const Unpacker *unpacker, uint64_t first,
                                                          const History *history,
                                                          Operation *restrict operations) {
    const uint64_t height = unpacker->columns[COLUMN_WAIT].count, duration = history->duration;
    const uint32_t *waits = unpacker->rows.items + first, *spans = waits + height;
    const uint32_t *whos = spans + height, *whats = whos + height;
    const Operation *actions = unpacker->actions.items;
    const Value *processes = unpacker->processes.items;
    uint8_t *restrict is_taken = unpacker->is_taken.items;
    uint64_t call = UINT64_MAX;
    uint32_t events = 2 * history->operation_count;
    for (size_t i = 0, count = history->operation_count; i < count; i++) {
        const Operation *action = &actions[whats[i]];
        Time never = action->completion;
        call += (uint64_t)waits[i] + 1;
        uint64_t completion = call + (spans[i] & ~never);
        if (completion >= duration)
            return UINT64_MAX;
        operations[i] = *action;
        operations[i].call = (Time)call;
        operations[i].completion = (Time)completion | never;
        operations[i].process = processes[whos[i]];
        is_taken[call] = is_taken[completion] = 1;
        events += never; /* one less */
    }
    return events;
}

static void *allocate(Unpacker *unpacker, Batch *batch, size_t size) {
    void *bytes = arena_allocate(&batch->arena, size);
    has_memory(unpacker, bytes != NULL);
    return bytes;
}

static bool read_disturbances(Unpacker *unpacker, uint64_t first, History *history, Batch *batch) {
    if (!history->disturbance_count)
        return true;
    Disturbance *disturbances = allocate(unpacker, batch, history->disturbance_count * sizeof *disturbances);
    for (uint32_t i = 0; disturbances && i < history->disturbance_count; i++) {
        uint64_t time = cell(unpacker, COLUMN_DISTURBANCE_TIME, first + i);
        disturbances[i] = (Disturbance){(Time)time, value_at(unpacker, COLUMN_DISTURBANCE_F, first + i),
                                        value_at(unpacker, COLUMN_DISTURBANCE_VALUE, first + i)};
        if (time >= history->duration || (i && time < disturbances[i - 1].time) ||
            disturbances[i].f == VALUE_ABSENT || disturbances[i].value == VALUE_ABSENT)
            return false;
        unpacker->is_taken.items[time] = 1;
    }
    history->disturbances = disturbances;
    return disturbances != NULL;
}

static bool read_origins(Unpacker *unpacker, Position at, uint64_t flags, History *history, Batch *batch) {
    uint32_t *events =
        flags & FLAG_EVENTS ? allocate(unpacker, batch, history->duration * sizeof *events) : NULL;
    uint64_t *lines =
        flags & FLAG_LINES ? allocate(unpacker, batch, history->duration * sizeof *lines) : NULL;
    for (Time time = 0; events && time < history->duration; time++)
        events[time] = (uint32_t)cell(unpacker, COLUMN_EVENTS, at.event + time);
    for (Time time = 0; lines && time < history->duration; time++)
        lines[time] = cell(unpacker, COLUMN_LINES, at.line + time);
    history->events = events;
    history->lines = lines;
    return !unpacker->out_of_memory;
}

static bool read_events(Unpacker *unpacker, Position at, uint64_t flags, History *history, Batch *batch) {
    size_t first = batch->operations.count;
    if (!has_memory(unpacker, ARRAY_RESERVE(batch->operations, first + history->operation_count + 1) &&
                                  ARRAY_RESERVE(unpacker->is_taken, history->duration + 1)))
        return false;
    memset(unpacker->is_taken.items, 0, history->duration);
    uint64_t events = read_operations(unpacker, at.operation, history, batch->operations.items + first);
    batch->operations.count += history->operation_count;
    return events == history->duration - history->disturbance_count &&
           read_disturbances(unpacker, at.disturbance, history, batch) &&
           !memchr(unpacker->is_taken.items, 0, history->duration) &&
           read_origins(unpacker, at, flags, history, batch);
}

static bool advance(const Unpacker *unpacker, ColumnName name, uint64_t *position, uint64_t count) {
    if (count > unpacker->columns[name].count - *position)
        return false;
    *position += count;
    return true;
}

/* Reads the counts, and moves past the rows that they claim. */
static bool read_extent(const Unpacker *unpacker, uint64_t row, History *history, Position *next) {
    uint64_t operations = cell(unpacker, COLUMN_OPERATION_COUNT, row),
             flags = cell(unpacker, COLUMN_FLAGS, row);
    uint64_t disturbances = cell(unpacker, COLUMN_DISTURBANCE_COUNT, row);
    uint64_t duration = cell(unpacker, COLUMN_DURATION, row);
    *history = (History){.operation_count = (uint32_t)operations,
                         .disturbance_count = (uint32_t)disturbances,
                         .duration = (Time)duration};
    return advance(unpacker, COLUMN_ACTION, &next->operation, operations) &&
           advance(unpacker, COLUMN_DISTURBANCE_TIME, &next->disturbance, disturbances) &&
           advance(unpacker, COLUMN_EVENTS, &next->event, flags & FLAG_EVENTS ? duration : 0) &&
           advance(unpacker, COLUMN_LINES, &next->line, flags & FLAG_LINES ? duration : 0) &&
           duration <= INT32_MAX && duration >= operations + disturbances &&
           duration <= 2 * operations + disturbances;
}

static bool read_history(Unpacker *unpacker, uint64_t row, Position at, const char *strings, History *history,
                         Batch *batch) {
    uint64_t flags = cell(unpacker, COLUMN_FLAGS, row), line = cell(unpacker, COLUMN_LINE, row);
    uint64_t name = cell(unpacker, COLUMN_NAME, row), error = cell(unpacker, COLUMN_ERROR, row);
    if (MAX(name, error) >= unpacker->columns[COLUMN_STRINGS].count)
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
    uint64_t kinds = unpacker->columns[COLUMN_WARNINGS].count / unpacker->columns[COLUMN_NAME].count;
    for (uint64_t i = 0; i < MIN(kinds, (uint64_t)READER_WARNING_COUNT); i++)
        history->warnings[i] = (uint32_t)cell(unpacker, COLUMN_WARNINGS, row * kinds + i);
    history->first_line = line;
    history->inputs_copied = flags & FLAG_INPUTS_COPIED;
    history->values_are_keyed = flags & FLAG_VALUES_KEYED;
    return read_events(unpacker, at, flags, history, batch);
}

uint8_t *unpacker_block(Unpacker *unpacker, size_t size) {
    if (!ARRAY_RESERVE(unpacker->block, size + WORD))
        return NULL;
    unpacker->block.count = size;
    store_64(unpacker->block.items + size, 0);
    return unpacker->block.items;
}

bool pack_decode(Unpacker *unpacker, uint64_t count, uint64_t first, uint64_t end, Batch *batch) {
    if (!read_columns(unpacker, count) || !read_values(unpacker, batch->values) ||
        !read_processes(unpacker) || !read_actions(unpacker, batch->values) || !read_rows(unpacker))
        return false;
    const Column *column = &unpacker->columns[COLUMN_STRINGS];
    const char *strings = arena_copy(&batch->arena, (const char *)column->bytes, column->count);
    if (!has_memory(unpacker,
                    strings && ARRAY_RESERVE(batch->histories, batch->histories.count + end - first)))
        return false;
    Position next = {0};
    for (uint64_t row = 0; row < end; row++) {
        Position at = next;
        History *history = &batch->histories.items[batch->histories.count];
        if (!read_extent(unpacker, row, history, &next) ||
            (row >= first && !read_history(unpacker, row, at, strings, history, batch)))
            return false;
        batch->histories.count += row >= first;
    }
    return true;
}

void unpacker_free(Unpacker *unpacker) {
    ARRAY_FREE(unpacker->block);
    ARRAY_FREE(unpacker->values);
    ARRAY_FREE(unpacker->items);
    ARRAY_FREE(unpacker->processes);
    ARRAY_FREE(unpacker->actions);
    ARRAY_FREE(unpacker->rows);
    ARRAY_FREE(unpacker->is_taken);
}
