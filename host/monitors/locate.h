/* Finds where an object that a monitor found invalid went wrong. */
#ifndef MONITORS_LOCATE_H
#define MONITORS_LOCATE_H

#include "monitors/monitor.h"

/* Sets `*wrong_by` to a completion after which the history, cut there, is invalid. It is the earliest, unless
 * the monitor leaves an earlier cut undecided. `scratch` is cleared and reused. False without memory. */
bool locate_failure(Arena *scratch, Monitor monitor, Accesses accesses, Time *wrong_by);

#endif
