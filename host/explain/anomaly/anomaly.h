/* A failure as a model with a dependency graph explains it: a cycle, or a read that needs none to be wrong.
 */
#ifndef EXPLAIN_ANOMALY_ANOMALY_H
#define EXPLAIN_ANOMALY_ANOMALY_H

#include "explain/rechecker.h"

/* Start with a zeroed struct. An operation is held as its id_key. */
typedef struct {
    const char *name;   /* G1c, for one; NULL if there is no anomaly */
    const char *suffix; /* -realtime or -process if the cycle rests on the condition's order, and else "" */

    /* The operations that its words name, in that order. A cycle leads from each to the next. */
    Index named;
    ARRAY(DependencyReason) reasons; /* of each edge of a cycle; or the one that goes with the pattern */
    const char *pattern;             /* NULL for a cycle, and else as in a DirectAnomaly */
    Time time;                       /* the same, or TIME_NEVER for a cycle */
    bool is_shortest;

    Index evidence; /* other operations that it rests on, such as a read that shows the order of two writes */
    Index cells;    /* that it is about: each a pair_key of an object and a key */
} Anomaly;

static inline bool is_cycle(const Anomaly *anomaly) { return anomaly->name && !anomaly->pattern; }
static inline uint64_t id_key(OperationId id) { return pair_key(id.object, id.operation); }

static inline OperationId id_at(const Index *operations, size_t number) {
    uint64_t key = operations->keys.items[number];
    return (OperationId){(uint32_t)(key >> 32), (uint32_t)key};
}

/* Looks for one in a task, until the rechecker's deadline. False if it finds none. */
bool find_anomaly(Rechecker *rechecker, const Task *task, Anomaly *anomaly);
void anomaly_free(Anomaly *anomaly); /* and zeroes it */

#endif
