/* Decides sequential consistency: by projections that may refute it quickly, and then by the whole search. */
#ifndef SEARCH_SEQUENTIAL_H
#define SEARCH_SEQUENTIAL_H

#include "search/decider.h"

/* `parts` are the subject's objects, each with its ruling under linearizability. */
linsweep_status decide_sequential(Decider *decider, const Rules *rules, Subject *subject,
                                  const Subject *parts, Request request);

#endif
