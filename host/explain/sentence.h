/* One plain sentence on why a task is invalid. */
#ifndef EXPLAIN_SENTENCE_H
#define EXPLAIN_SENTENCE_H

#include "explain/diagnosis.h"

/* Appends nothing if it cannot tell within half a second. `values` is the rules' table. This adds to it, so
 * no other thread may be using it. */
void explain_in_a_sentence(Solver *solver, const Rules *rules, Values *values, const History *history,
                           const Task *task, Text *sentence);

/* Appends the sentence for a diagnosis. Returns whether it used the first of the decisive reasons. */
bool phrase_diagnosis(const Rechecker *rechecker, const Diagnosis *diagnosis, Text *sentence);

#endif
