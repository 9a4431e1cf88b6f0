/* A problem as the sweep reads it: a stream of events, in which each open operation has a slot, and crashed
 * operations with the same action form a class. kernels/layout.h defines the events. */
#ifndef PROBLEM_STREAM_H
#define PROBLEM_STREAM_H

#include "problem/problem.h"

/* The crashed operations with one action. */
typedef struct {
    CountField field;
    Word first, count; /* its part of the stream's `members` */
    Time due;          /* after this, nothing could observe any of them */
} CrashClass;

typedef struct {
    const KernelSet *kernels;
    Words words; /* the kernels' input */
    SweepInputShape shape;
    SweepInputOffsets offsets; /* in `words` */
    Words origins;             /* by event: the `origin` of its entry */
    ARRAY(CrashClass) classes;
    Words members; /* the origins of the crashed entries, by class and then by call */
    Word rounds;   /* a guess at how many steps can pass between two returns */
    Time cut; /* the first call for which there was no slot, before which the stream ends; or TIME_NEVER */
} EventStream;

/* Fills a zeroed stream, which needs releasing even if this fails for want of memory. The stream has no
 * events if no operation must take effect. */
bool stream_build(EventStream *stream, const Problem *problem);
void stream_release(EventStream *stream);
/* Leaves out the returns from a time on. What is open then may take effect, and need not. */
void stream_end_before(EventStream *stream, Time time);

static inline const SweepEvent *stream_events(const EventStream *stream) {
    return (const SweepEvent *)(stream->words.items + stream->offsets.events);
}

/* One step of an order that a search has found. */
typedef struct {
    Word origin;       /* the operation's index in its object */
    Word choice;       /* which of the model's successors */
    StepResult result; /* STEP_REFUSED if an overwrite hid the operation, so that the search never ran it */
} PathStep;

typedef ARRAY(PathStep) Path;

#endif
