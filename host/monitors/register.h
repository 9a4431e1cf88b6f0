/* The monitor of registers whose written values are distinct. */
#ifndef MONITORS_REGISTER_H
#define MONITORS_REGISTER_H

#include "monitors/monitor.h"

/* `witness` is NULL, or empty with a place for every access. */
MonitorVerdict monitor_register(Arena *arena, Accesses accesses, Order *witness);

#endif
