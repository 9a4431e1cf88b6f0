/* Summarizing the part of an object that is old enough. */
#ifndef FOLLOW_TRIM_H
#define FOLLOW_TRIM_H

#include "follow/live_object.h"

typedef struct {
    Moment moment;
    uint64_t old_before; /* an event */
    uint64_t
        idle_before; /* an object whose last event is before this, with nothing open, is old altogether */
    /* Otherwise nothing is summarized that an open operation or an unconfirmed state may need. */
    bool is_short_of_memory;
    double sweep_seconds; /* that may still be spent on finding cuts; it is reduced by what is */
} Trimming;

static inline bool is_idle(const LiveObject *object, const Trimming *trimming) {
    return !object->open.count && object->last_event < trimming->idle_before;
}

/* It does nothing unless the object has grown by half since the last time, or has become idle. */
void trim_object(Workspace *workspace, LiveObject *object, Trimming *trimming);

#endif
