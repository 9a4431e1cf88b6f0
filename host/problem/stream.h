/* A problem as the sweep reads it: events over slots, and crashed operations in classes. */
#ifndef PROBLEM_STREAM_H
#define PROBLEM_STREAM_H

#include "problem/problem.h"

/* Crashed operations with one action. */
typedef struct {
    CountField field;
    Word first, count; /* of its members among the stream's */
    Time due;
} Class;

typedef struct {
    const KernelSet *kernels;
    Words words;   /* the input */
    Sweep shape;   /* its sizes, its flags, and its offsets within `words` */
    Words origins; /* by event */
    ARRAY(Class) classes;
    Words members; /* origins, by class and then by call */
    Word rounds;   /* a guess at how many steps can pass between two returns */
    Time cut;      /* if too many operations are open: the stream ends before this. Else TIME_NEVER */
} EventStream;

/* Fills a zeroed stream, which needs freeing even if this fails for want of memory. It has no events if
 * nothing returns. */
bool stream_build(EventStream *stream, const Problem *problem);
void stream_release(EventStream *stream);

static inline const Event *stream_events(const EventStream *stream) {
    return (const Event *)(stream->words.items + stream->shape.events);
}

/* One step of a path through a stream. */
typedef struct {
    Word origin, choice;
    StepResult result;
} PathStep;

typedef ARRAY(PathStep) Path;

/* Appends the steps that a sweep's footprints stand for. False without memory. */
bool stream_read_trail(const EventStream *stream, const TrailStep *trail, size_t count, Path *path);

#endif
