/* All that is found out about one history, for the renderings to show. One of its tasks is in focus: the one
 * that --key names, or else the first that is invalid, or unknown, or there at all. */
#ifndef EXPLAIN_EXPLANATION_H
#define EXPLAIN_EXPLANATION_H

#include "explain/diagnosis.h"
#include "explain/order.h"
#include "explain/task_list.h"

typedef struct {
    const linsweep_result *result;
    const Options *options;
    TaskList task_list;
    StringList hints;
    Text witnesses;  /* of a valid history: the items of a JSON list */
    double deadline; /* by clock_seconds: when explaining has had its --timeout */

    /* Of the task in focus. The rechecker has no objects if the history is empty or an error. */
    Rechecker rechecker;
    linsweep_verdict verdict;
    const linsweep_finding *finding; /* unless it is valid */
    Time time;                       /* where it failed or the search stopped; or TIME_NEVER */
    Diagnosis diagnosis;             /* if it is invalid */
    ShownOrder order;                /* its witness, or an order of all that precedes the failure */
} Explanation;

/* The caller sets the result and the options, and the rechecker's solver, rules, values, history and error.
 * The rules have no model if none could be chosen. `key` is as for linsweep_explain. */
linsweep_status explanation_find(Explanation *explanation, const char *key);
void explanation_free(Explanation *explanation);

/* Puts another task in focus, with only what the check said of it. The result borrows the explanation's
 * tasks. */
Explanation explanation_of_other(const Explanation *explanation, size_t index, linsweep_verdict verdict,
                                 const linsweep_finding *finding);
/* Looks for its cause if it is invalid, or its witness if it is valid. False if none is found in time. */
bool explanation_find_other(Explanation *other, double seconds);
void explanation_free_other(Explanation *other);

#endif
