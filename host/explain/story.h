/* All that is found out about one history, for the renderings to show. */
#ifndef EXPLAIN_STORY_H
#define EXPLAIN_STORY_H

#include "explain/diagnosis.h"
#include "explain/division.h"
#include "explain/order.h"

typedef struct {
    const linsweep_result *result;
    const Options *options;
    Division division;
    Remarks hints;

    /* The task in focus. Its inquiry has no objects if the history is empty or an error. */
    Inquiry inquiry;
    linsweep_verdict verdict;
    const linsweep_finding *finding; /* unless it is valid */
    Time time;                       /* the finding's, or TIME_NEVER */
    Diagnosis diagnosis;             /* if it is invalid */
    Ordering order;                  /* its witness, or what explains it up to the failure */

    Text witnesses; /* of a valid history: the items of a JSON list */
} Story;

/* The key of the task in focus, or VALUE_ABSENT if it has none or is not one object. */
static inline Value story_key(const Story *story) {
    const Inquiry *inquiry = &story->inquiry;
    return inquiry->objects && splits_by_object(inquiry->rules.condition) ? inquiry->objects->key
                                                                          : VALUE_ABSENT;
}

/* The caller sets the result and the options, and the inquiry's solver, rules, values, history and error.
 * `key` is as for linsweep_explain. */
linsweep_status story_find(Story *story, const char *key);
void story_free(Story *story);

#endif
