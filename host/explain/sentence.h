/* One plain sentence on why a task is invalid. */
#ifndef EXPLAIN_SENTENCE_H
#define EXPLAIN_SENTENCE_H

#include "explain/diagnosis.h"
#include "explain/hints.h"
#include "explain/kind/kind.h"

/* Start with a zeroed struct. */
typedef struct {
    Text sentence;    /* empty if none was found */
    Time time;        /* of the completion that it blames */
    StringList hints; /* if it stopped short of a reason, the first says so */
    KindReport kind;  /* if the options ask for kinds */
} BriefExplanation;

void brief_explanation_free(BriefExplanation *brief);

/* Takes less than a second, unless the options ask for kinds. Of `task` it uses the decision, the seconds and
 * the graph. The query's `failure` and `hints` are left for this to set. It adds to the table of values, so
 * no other thread may be using that.
 */
void explain_briefly(HintQuery query, const Task *task, BriefExplanation *brief);

/* Appends the sentence for a diagnosis. Returns whether it used the first of the decisive reasons. */
bool phrase_diagnosis(const Rechecker *rechecker, const Diagnosis *diagnosis, Text *sentence);

#endif
