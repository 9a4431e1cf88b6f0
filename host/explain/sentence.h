/* One plain sentence on why a task is invalid. */
#ifndef EXPLAIN_SENTENCE_H
#define EXPLAIN_SENTENCE_H

#include "explain/diagnosis.h"

/* Appends nothing if it cannot tell in a moment. `values` is the rules' table, which no other thread is
 * using. */
void explain_in_a_sentence(Solver *solver, const Rules *rules, Values *values, const History *history,
                           const Task *task, Text *sentence);

/* Returns whether it used the first of the decisive reasons. */
bool phrase_diagnosis(const Inquiry *inquiry, const Diagnosis *diagnosis, Text *sentence);

#endif
