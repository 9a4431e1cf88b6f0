/* What monitor.c and locate.c share. */
#ifndef MONITORS_DECIDE_H
#define MONITORS_DECIDE_H

#include "monitors/container.h"
#include "monitors/register.h"

/* Whether the access's `value` means anything. */
static inline bool has_value(const Access *access) {
    return access->kind == ACCESS_REMOVE ? access->completion != TIME_NEVER : access->kind != ACCESS_EMPTY;
}

static inline bool only_looks(const Access *access) {
    return access->kind == ACCESS_READ || access->kind == ACCESS_PEEK;
}

/* Clears `scratch` and works in it. The last two are as for monitor_container. */
static inline MonitorVerdict decide_accesses(Arena *scratch, Monitor monitor, Accesses accesses,
                                             unsigned rounds, Order *witness) {
    arena_clear(scratch);
    return monitor == MONITOR_REGISTER ? monitor_register(scratch, accesses, witness)
                                       : monitor_container(scratch, monitor, accesses, rounds, witness);
}

#endif
