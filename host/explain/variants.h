/* Checking a history again under other rules, or with other records. Running out of time or memory gives
 * "unknown", and only cancelling fails the rechecker. */
#ifndef EXPLAIN_VARIANTS_H
#define EXPLAIN_VARIANTS_H

#include "explain/rechecker.h"

/* Of the rechecker's task. The rules must split a history into the same objects as its own do. */
linsweep_verdict task_verdict_under(Rechecker *rechecker, const Rules *rules);

/* Of the one object with `key`, or if that is VALUE_ABSENT of them all. It stops at the first task that shows
 * the history not to be valid, unless `finds_errors`. */
linsweep_verdict history_verdict_under(Rechecker *rechecker, const Rules *rules, const History *history,
                                       Value key, bool finds_errors);

#endif
