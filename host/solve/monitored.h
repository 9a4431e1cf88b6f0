/* Puts a problem to its monitor. */
#ifndef SOLVE_MONITORED_H
#define SOLVE_MONITORED_H

#include "problem/stream.h"

/* Answers as monitor_check does, with the witness as a path if `path` is not NULL. The problem must not have
 * been through its model's `prepare`, which rewrites the entries for the sweep. */
MonitorVerdict ask_monitor(const Problem *problem, Time *wrong_by, Path *path);

#endif
