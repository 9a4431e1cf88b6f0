/* A search that is slow and obviously right, by which --verify confirms an invalid verdict. It tries every
 * order that precedence.h allows. It has no pruning rule, monitor or shortcut, and shares only the model with
 * the searches that give verdicts. */
#ifndef SOLVE_PLAIN_SEARCH_H
#define SOLVE_PLAIN_SEARCH_H

#include "solve/stepper.h"

/* A step that the search has taken. */
typedef struct {
    uint32_t object;
    const Problem *problem;
    const Entry *entry;
    const Trial *trial;
    const Word *before, *after; /* states */
    bool faults;
} SeenStep;

typedef struct {
    uint64_t work;                                        /* in units of about a nanosecond */
    double deadline;                                      /* by clock_seconds */
    void (*observe)(void *context, const SeenStep *step); /* or NULL */
    void *context;
} PlainLimits;

/* The verdict is unknown if it would pass the limits, or the thread's allowance of memory. */
linsweep_status search_plainly(DeviceSession *session, Encoder *encoder, const Rules *rules, const Task *task,
                               PlainLimits limits, linsweep_verdict *verdict);

#endif
