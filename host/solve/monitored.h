/* Puts a problem to its monitor. */
#ifndef SOLVE_MONITORED_H
#define SOLVE_MONITORED_H

#include "problem/stream.h"

/* The problem must not yet be prepared for the sweep. `path` may be NULL. */
MonitorVerdict ask_monitor(const Problem *problem, Time *wrong_by, Path *path);

#endif
