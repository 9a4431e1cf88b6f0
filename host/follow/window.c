#include "follow/window.h"

static bool push_due(Window *window, DueCompletion completion) {
    size_t place = window->due.count;
    if (!ARRAY_PUSH(window->due, completion))
        return false;
    DueCompletion *heap = window->due.items;
    for (; place && heap[(place - 1) / 2].event > completion.event; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = completion;
    return true;
}

static uint32_t pop_due(Window *window) {
    DueCompletion *heap = window->due.items, last = heap[--window->due.count];
    uint32_t first = heap->operation;
    size_t place = 0;
    for (size_t child; (child = 2 * place + 1) < window->due.count; place = child) {
        child += child + 1 < window->due.count && heap[child + 1].event < heap[child].event;
        if (last.event <= heap[child].event)
            break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return first;
}

static Time add_time(Window *window, const EventPlace *place) {
    window->places.items[window->places.count] = place;
    return (Time)window->places.count++;
}

static void add_call(Window *window, const LiveOperation *live) {
    Operation *operation = &window->operations.items[window->operations.count++];
    *operation = live->operation;
    operation->call = add_time(window, &live->call);
    operation->completion =
        live->is_opening && !has_crashed(live) ? add_time(window, &live->completion) : TIME_NEVER;
}

/* A completion that abridging has moved may share its event with a call, and then follows it. */
static void complete_before(Window *window, const LiveOperation *operations, size_t first, uint64_t event) {
    while (window->due.count && window->due.items->event < event) {
        uint32_t index = pop_due(window);
        window->operations.items[first + index].completion = add_time(window, &operations[index].completion);
    }
}

bool window_fill(Window *window, const LiveOperations *opening, const LiveOperations *operations, Value key) {
    size_t first = opening ? opening->count : 0, count = first + operations->count;
    window->operations.count = window->places.count = window->due.count = 0;
    if (2 * count > PAYLOAD_MASK || !ARRAY_RESERVE(window->operations, count) ||
        !ARRAY_RESERVE(window->places, 2 * count))
        return false;
    for (size_t i = 0; i < first; i++)
        add_call(window, &opening->items[i]);
    for (uint32_t i = 0; i < operations->count; i++) {
        const LiveOperation *live = &operations->items[i];
        complete_before(window, operations->items, first, live->call.event);
        add_call(window, live);
        if (!live->is_opening && live->completion.event != EVENT_NEVER &&
            !push_due(window, (DueCompletion){live->completion.event, i}))
            return false;
    }
    complete_before(window, operations->items, first, EVENT_NEVER);
    window->object = (Object){.operations = window->operations.items, .count = (uint32_t)count, .key = key};
    return true;
}

void window_free(Window *window) {
    ARRAY_FREE(window->operations);
    free((void *)window->places.items);
    ARRAY_FREE(window->due);
    *window = (Window){0};
}

bool window_as_history(const Window *window, Arena *arena, History *history) {
    size_t count = window->places.count;
    uint64_t *lines = arena_allocate(arena, (count + 1) * sizeof *lines);
    uint32_t *events = arena_allocate(arena, (count + 1) * sizeof *events);
    if (!lines || !events)
        return false;
    for (size_t time = 0; time < count; time++) {
        lines[time] = window->places.items[time]->line;
        events[time] = (uint32_t)window->places.items[time]->event;
    }
    *history = (History){.name = "",
                         .operations = window->object.operations,
                         .operation_count = window->object.count,
                         .duration = (Time)count,
                         .events = events,
                         .lines = lines};
    return true;
}
