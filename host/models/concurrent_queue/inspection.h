/* Violations that the claims on items show without a search. */
#ifndef MODELS_CONCURRENT_QUEUE_INSPECTION_H
#define MODELS_CONCURRENT_QUEUE_INSPECTION_H

#include "problem/problem.h"

/* For a problem that has its claims. Sets `*reached` to the first call or return that they contradict, or to
 * TIME_NEVER. False without memory. */
bool find_contradiction(const Problem *problem, Time *reached);

#endif
