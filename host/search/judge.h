/* Decides subjects, many at a time. A judge belongs to one thread. */
#ifndef SEARCH_JUDGE_H
#define SEARCH_JUDGE_H

#include "search/subject.h"

typedef struct Judge Judge;
typedef struct Court Court;

Judge *judge_new(Court *court); /* NULL without memory */
void judge_free(Judge *judge);

typedef struct {
    double timeout; /* seconds for each subject; 0 is none */
    bool witness;   /* a valid subject gets one, which has been replayed */
} Request;

/* Gives every subject its ruling. The rules may be any model's. Running out of time or memory is a ruling; a
 * failure is a lost device, a cancelled run, or a witness that does not hold. */
linsweep_status judge_subjects(Judge *judge, const Rules *rules, Subject *subjects, size_t count,
                               Request request, linsweep_error *error);

/* Replays a valid subject's witness. For each of the steps from `from` up to `to`, appends to `states` the
 * state of that step's object after it, as text with a closing NUL. */
linsweep_status judge_describe(Judge *judge, const Rules *rules, const Subject *subject, size_t from,
                               size_t to, Text *states, linsweep_error *error);

#endif
