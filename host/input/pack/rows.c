/* The search needs a history's times to be distinct. To check that cheaply, each event marks its time
 * without testing the mark. If there were exactly `duration` events, and every time below `duration` is
 * marked, then no two had the same time. */
#include "input/pack/rows.h"

#include <inttypes.h>

bool rows_read_operations(const PackedRows *rows, const History *history, uint8_t *restrict is_taken,
                          Operation *restrict operations) {
    const PackedBlock *block = rows->block;
    const Column waits = block->columns[COLUMN_WAIT], spans = block->columns[COLUMN_SPAN];
    const Column processes = block->columns[COLUMN_PROCESS], actions = block->columns[COLUMN_ACTION];
    const uint64_t duration = history->duration, action_count = block->columns[COLUMN_ENDING].count;
    memset(is_taken, 0, duration);
    for (uint32_t i = 0; i < history->nemesis_event_count; i++)
        is_taken[history->nemesis_events[i].time] = 1;
    uint64_t call = UINT64_MAX; /* one before time 0 */
    uint64_t events = history->nemesis_event_count;
    for (uint64_t i = 0, row = rows->operation, count = history->operation_count; i < count; i++, row++) {
        uint64_t action = column_at(&actions, row), wait = column_at(&waits, row);
        if (action >= action_count)
            return false;
        Operation operation = block->actions[action];
        bool ends = operation.completion != TIME_NEVER;
        uint64_t span = ends ? column_at(&spans, row) : 0;
        call += wait + 1;
        if (wait >= duration || span >= duration || call + span >= duration)
            return false;
        operation.call = (Time)call;
        operation.completion |= (Time)(call + span); /* it was 0, or TIME_NEVER, which is all ones */
        operation.process = block->processes[column_at(&processes, row)];
        operations[i] = operation;
        is_taken[call] = is_taken[call + span] = 1;
        events += 1 + ends;
    }
    return events == duration && !memchr(is_taken, 0, duration);
}

bool rows_read_origins(const PackedRows *rows, History *history, Arena *arena) {
    const Column *columns = rows->block->columns;
    bool has_events = rows->flags & FLAG_EVENTS, has_lines = rows->flags & FLAG_LINES;
    uint32_t *events = has_events ? arena_allocate(arena, history->duration * sizeof *events) : NULL;
    uint64_t *lines = has_lines ? arena_allocate(arena, history->duration * sizeof *lines) : NULL;
    for (Time time = 0; events && time < history->duration; time++)
        events[time] = (uint32_t)column_at(&columns[COLUMN_EVENTS], rows->event + time);
    for (Time time = 0; lines && time < history->duration; time++)
        lines[time] = column_at(&columns[COLUMN_LINES], rows->line + time);
    history->events = events;
    history->lines = lines;
    return (events || !has_events) && (lines || !has_lines);
}

UnpackOutcome history_unpack(History *history, Arena *arena) {
    if (!history->packed)
        return UNPACKED;
    size_t count = history->operation_count;
    Operation *operations = arena_allocate(arena, count * sizeof *operations + history->duration + 1);
    if (!operations || !rows_read_origins(history->packed, history, arena))
        return UNPACK_NO_MEMORY;
    if (!rows_read_operations(history->packed, history, (uint8_t *)(operations + count), operations))
        return UNPACK_MALFORMED;
    history->operations = operations;
    history->packed = NULL;
    return UNPACKED;
}

void history_locate(const History *history, Time time, int64_t *event, int64_t *line) {
    const PackedRows *rows = history->packed;
    uint64_t flags = rows ? rows->flags : 0;
    *event = flags & FLAG_EVENTS
                 ? (uint32_t)column_at(&rows->block->columns[COLUMN_EVENTS], rows->event + time)
                 : history_event(history, time);
    *line = flags & FLAG_LINES ? (int64_t)column_at(&rows->block->columns[COLUMN_LINES], rows->line + time)
                               : history_line(history, time);
}

bool describe_damage(BlockPlace place, const char *problem, Arena *arena, History *history) {
    *history = (History){
        .name = arena_copy(arena, place.path, strlen(place.path)),
        .error = arena_format(arena,
                              "the pack is damaged: the block at byte %" PRIu64 " %s, so histories %" PRIu64
                              " to %" PRIu64 " are lost",
                              place.offset, problem, place.first_history + 1, place.end_history),
    };
    return history->name && history->error;
}
