/* Puts a problem to its monitor. */
#ifndef SOLVE_MONITORED_H
#define SOLVE_MONITORED_H

#include "problem/stream.h"

/* Answers as monitor_check does, with the witness as a path if `path` is not NULL. A container whose values
 * repeat, or a queue with peeks, can only be found invalid. */
MonitorVerdict ask_monitor(const Problem *problem, Time *wrong_by, Path *path);

#endif
