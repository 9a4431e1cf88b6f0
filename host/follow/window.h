/* Some of an object's operations as the solver takes them: with times that count from 0. */
#ifndef FOLLOW_WINDOW_H
#define FOLLOW_WINDOW_H

#include "models/live_operation.h"
#include "models/objects.h"

typedef struct {
    uint64_t event;
    uint32_t operation;
} DueCompletion;

/* Start with it zeroed. Filling it again reuses its memory. */
typedef struct {
    Object object;
    ARRAY(Operation) operations;
    ARRAY(const EventPlace *) places; /* by time; they point into the lists that it was filled from */
    ARRAY(DueCompletion) due;         /* a binary heap, while it is being filled */
} Window;

/* The object's operations are those of `opening`, which may be NULL, and then the others. False without
 * memory. */
bool window_fill(Window *window, const LiveOperations *opening, const LiveOperations *operations, Value key);
void window_free(Window *window);

/* Makes a history of a window, for explaining. What it points to is in the window and the arena. False
 * without memory. */
bool window_as_history(const Window *window, Arena *arena, History *history);

static inline EventPlace window_place(const Window *window, Time time) {
    return time < window->places.count ? *window->places.items[time] : (EventPlace){EVENT_NEVER, 0};
}

#endif
