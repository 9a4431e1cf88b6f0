/* The kinds of failure, and what they are told apart by. docs/triage.md has the rules.
 *
 * A kind is a description, and decides no verdict. It must not depend on which process, key or value was
 * involved, so that the failures of one bug get one kind. */
#ifndef MODELS_KINDS_H
#define MODELS_KINDS_H

#include "models/effects.h"

/* A row is a constant, a name and its meaning. */
#define FAILURE_KIND_LIST(ROW)                                                                               \
    ROW(FAILURE_STALE_READ, "stale-read", "a read returns what had already been replaced")                   \
    ROW(FAILURE_LOST_WRITE, "lost-write", "a write succeeds, but is missing and is never seen")              \
    ROW(FAILURE_NEVER_WRITTEN, "never-written", "a read returns a value that nothing wrote")                 \
    ROW(FAILURE_ABORTED_READ, "aborted-read", "a read returns what a failed operation wrote (G1a)")          \
    ROW(FAILURE_FUTURE_READ, "future-read", "a read returns what is written only later")                     \
    ROW(FAILURE_LOST_UPDATE, "lost-update", "two operations find the same value, and both change it")        \
    ROW(FAILURE_SPURIOUS_FAILURE, "spurious-failure", "a cas fails although the value was as expected")      \
    ROW(FAILURE_DUPLICATE, "duplicate", "something that went in once is there twice")                        \
    ROW(FAILURE_REORDERED, "reordered", "items come out in the wrong order")                                 \
    ROW(FAILURE_FALSE_EMPTY, "false-empty", "a removal finds nothing, or too little, while there is more")   \
    ROW(FAILURE_WRONG_SIZE, "wrong-size", "a size disagrees with what went in and came out")                 \
    ROW(FAILURE_TWO_HOLDERS, "two-holders", "a lock is acquired while it is held")                           \
    ROW(FAILURE_EXTRA_RELEASE, "extra-release", "a lock is released while it is free")                       \
    ROW(FAILURE_INTERNAL, "internal", "a transaction does not see its own write")                            \
    ROW(FAILURE_NON_REPEATABLE_READ, "non-repeatable-read", "a transaction reads two values of one key")     \
    ROW(FAILURE_INTERMEDIATE_READ, "intermediate-read",                                                      \
        "a read returns what a transaction went on to replace (G1b)")                                        \
    ROW(FAILURE_FRACTURED_READ, "fractured-read", "a transaction sees only part of another's writes")        \
    ROW(FAILURE_READ_SKEW, "read-skew", "a transaction sees a write but misses its cause (G-single)")        \
    ROW(FAILURE_WRITE_SKEW, "write-skew", "transactions miss each other's writes (G2)")                      \
    ROW(FAILURE_WRITE_CONFLICT, "write-conflict", "concurrent transactions write one key, and both commit")  \
    ROW(FAILURE_LONG_FORK, "long-fork", "two transactions see two writes in opposite orders")                \
    ROW(FAILURE_CIRCULAR_FLOW, "circular-flow", "transactions read each other's writes (G1c)")               \
    ROW(FAILURE_WRITE_CYCLE, "write-cycle", "transactions write in a different order on each key (G0)")      \
    ROW(FAILURE_NO_SERIAL_ORDER, "no-serial-order", "no order of the transactions explains all their reads") \
    ROW(FAILURE_UNEXPLAINED, "unexplained", "explaining ran out of time or memory")

#define FAILURE_KIND_CONSTANT(constant, name, meaning) constant,
typedef enum { FAILURE_NONE, FAILURE_KIND_LIST(FAILURE_KIND_CONSTANT) FAILURE_KIND_COUNT } FailureKind;

/* A counterexample cannot show what is absent from it: a write that failed, one that came later, or a later
 * read. So the whole task goes with it. */
typedef struct {
    const Effects *counterexample;
    uint32_t failing;     /* an entry of the counterexample */
    const Effects *whole; /* as it was recorded, but its failed operations are as if they had crashed */
    uint32_t failing_in_whole;
    double deadline; /* by clock_seconds, for a search that takes more than linear time */
} Evidence;

/* How an operation that wrote something stands to one that returned it. The likeliest source is first. */
typedef enum { ORIGIN_EARLIER, ORIGIN_FAILED, ORIGIN_LATER, ORIGIN_NONE } Origin;

/* Both are entries of the whole task. "Earlier" includes an overlap. */
static inline Origin origin_of(const ExcerptEntry *writer, const ExcerptEntry *reader) {
    if (writer->id.object != reader->id.object)
        return ORIGIN_NONE;
    if (precedes(reader, writer))
        return writer->has_failed ? ORIGIN_NONE : ORIGIN_LATER;
    return writer->has_failed ? ORIGIN_FAILED : ORIGIN_EARLIER;
}

/* Of returning a value whose likeliest source is this. */
static inline FailureKind kind_of_origin(Origin origin) {
    static const FailureKind kinds[] = {[ORIGIN_EARLIER] = FAILURE_NONE,
                                        [ORIGIN_FAILED] = FAILURE_ABORTED_READ,
                                        [ORIGIN_LATER] = FAILURE_FUTURE_READ,
                                        [ORIGIN_NONE] = FAILURE_NEVER_WRITTEN};
    return kinds[origin];
}

static inline const ExcerptEntry *failing_of(const Evidence *evidence) {
    return &evidence->whole->excerpt->items[evidence->failing_in_whole];
}

/* Whether one operation was called after another had returned, whatever the condition. */
static inline bool was_called_after(const ExcerptEntry *later, const ExcerptEntry *earlier) {
    return !is_crashed(earlier) && earlier->operation.completion < later->operation.call;
}

#endif
