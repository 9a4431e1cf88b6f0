/* --verify for an invalid verdict: the plain search (solve/plain_search.h) must refute the task too, or a
 * counterexample that shrinking makes of it. */
#ifndef EXPLAIN_CONFIRM_H
#define EXPLAIN_CONFIRM_H

#include "explain/rechecker.h"

/* Sets the confirmation of an invalid task, which is the rechecker's. It takes at most `timeout` seconds,
 * where 0 is no limit, and usually far less. Fails with LINSWEEP_INTERNAL_ERROR if the plain search finds an
 * order. */
linsweep_status confirm_invalid(Rechecker *rechecker, double timeout, Task *task);

#endif
