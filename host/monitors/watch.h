/* Spans that each wait for one of their moments to come clear. */
#ifndef MONITORS_WATCH_H
#define MONITORS_WATCH_H

#include "monitors/moments.h"

/* Spans in order of one end, each as its owner under the other end. */
typedef struct {
    Keyed *spans;
    uint32_t *before; /* by moment: how many have that end earlier */
} SpanIndex;

typedef struct {
    SpanIndex by_first, by_last;
    MomentSet clear;
    Moment end;
} Watch;

/* Span i belongs to owner i; one whose first moment is NO_INDEX is left out. False without memory. */
bool watch_start(Watch *watch, Arena *arena, const Span *spans, uint32_t count, Moment end);

/* Clears a moment. Writes the owners of the spans whose first clear moment it is, and returns how many. */
uint32_t watch_clear(Watch *watch, Moment moment, uint32_t *owners);

#endif
