/* Quiescent consistency, sequential consistency and serializability. */
#ifndef SEARCH_CONDITIONS_H
#define SEARCH_CONDITIONS_H

#include "search/decider.h"

linsweep_status decide_weakly(Decider *decider, const Rules *rules, Subject *subjects, size_t count,
                              Request request);

#endif
