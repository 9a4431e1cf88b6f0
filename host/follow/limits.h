/* How much a follower keeps, and how often it summarizes. No choice of these can make a verdict wrong. Small
 * ones make it `unknown` more often, and are for tests. */
#ifndef FOLLOW_LIMITS_H
#define FOLLOW_LIMITS_H

#include "base/options.h"

typedef struct {
    size_t lag; /* the fewest steps at the end of a valid order that are searched again with what follows */
    size_t stride; /* the fewest operations whose order is worth fixing */
    size_t reach;  /* how many operations before a failure the first try at refuting keeps as they were */
    uint64_t round_events;   /* how many make a round due, though more are waiting */
    uint64_t kept_events;    /* how many of the latest are not summarized */
    uint64_t tidying_events; /* how many pass between two looks for what can be summarized */
    uint64_t spare_bytes;    /* by which the table of values may grow before unused ones are dropped */
    double sweep_share;      /* of the time, for finding the cuts of a model that has no summarizer */
    bool is_short_of_memory; /* from the start: it also summarizes what a later verdict may well need */
} FollowLimits;

FollowLimits follow_limits(const Options *options);

#endif
