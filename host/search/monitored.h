/* Puts a problem to its monitor. */
#ifndef SEARCH_MONITORED_H
#define SEARCH_MONITORED_H

#include "search/stream.h"

/* The problem must not yet be prepared for the sweep. `path` may be NULL. */
MonitorVerdict ask_monitor(const Problem *problem, Time *wrong_by, Path *path);

#endif
