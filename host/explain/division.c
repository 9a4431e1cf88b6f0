#include "explain/division.h"

linsweep_status divide(const Rules *rules, const History *history, Division *division) {
    Split split = {0};
    Fault fault = {0};
    linsweep_status status = split_history(rules, history, &split, &fault);
    size_t room = split.keys == KEYS_NONE ? 1 : (size_t)history->operation_count + 1;
    if (status == LINSWEEP_OK &&
        !(ARRAY_RESERVE(division->room, room) && ARRAY_RESIZE(division->objects, split.object_count)))
        status = LINSWEEP_NO_MEMORY;
    if (status == LINSWEEP_OK) {
        Operation *next = division->room.items;
        for (uint32_t i = 0; i < split.object_count; next += split_buffer_size(&split, i++))
            division->objects.items[i] = split_object(rules, &split, i, next);
        division->keys = split.keys;
        division->task_count =
            splits_by_object(rules->condition) ? split.object_count : split.object_count > 0;
    }
    text_free(&fault.message);
    split_free(&split);
    return status;
}

void division_free(Division *division) {
    ARRAY_FREE(division->room);
    ARRAY_FREE(division->objects);
}
