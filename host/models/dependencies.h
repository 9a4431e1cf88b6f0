/* A dependency graph (Adya, "Weak Consistency", 1999) has an edge from one transaction to another if the
 * results show that the first took effect before the second. A model that can infer such edges adds them
 * here; solve/dependency_graph.h adds the order that the condition asks for. A cycle is then a violation.
 *
 * The first nodes are the task's operations, object by object. The rest are junctions, which stand for no
 * operation: m edges into one and n out of it say as much as m * n edges would. */
#ifndef MODELS_DEPENDENCIES_H
#define MODELS_DEPENDENCIES_H

#include "models/objects.h"

#include <stdatomic.h>

typedef enum {
    DEPENDENCY_WW,    /* the second wrote a later version of a key than the first */
    DEPENDENCY_WR,    /* the second read what the first wrote */
    DEPENDENCY_RW,    /* the first read a version that lacks what the second wrote */
    DEPENDENCY_ORDER, /* the condition puts the first before the second */
} DependencyKind;

typedef struct {
    DependencyKind kind;
    Value key;
    Value earlier, later; /* what the first and the second wrote; VALUE_ABSENT for one that read */
} DependencyReason;

typedef struct {
    Word from;
    Word next;   /* another edge into the same node, or NONE */
    Word reader; /* the operation whose result shows it, or NONE */
} DependencyEdge;

/* A read that proves that a crashed operation took effect. */
typedef struct {
    Word reader; /* NONE if there is none, and then the operation is taken to have had no effect */
    Value key;
} Sighting;

enum { ANOMALY_PARTS = 4, MOST_EDGES = INT32_MAX };

/* A violation that no cycle is needed to show, such as a read of what a failed transaction wrote. */
typedef struct {
    const char *name; /* NULL if there is none */
    /* In a sentence, {0} and {1} stand for the first two operations, and {key}, {earlier} and {later} for the
     * reason's. */
    const char *pattern;
    Word operations[ANOMALY_PARTS]; /* the read that is wrong, and those that show it; or NONE */
    DependencyReason reason;        /* its kind means nothing */
    Time time;                      /* a completion by which it has shown */
} DirectAnomaly;

/* Zeroed, but for the fields that are the caller's. */
struct DependencyGraph {
    /* The caller's. */
    /* The model is to guess any order that it cannot infer. The graph is then never partial, but its cycles
     * and anomalies prove nothing. */
    bool guesses;
    uint64_t most_bytes;
    double deadline;         /* by clock_seconds */
    const atomic_bool *stop; /* once it is set, there is no time left */

    Word operation_count;
    Words last_edge; /* by node: the last edge into it, or NONE */
    ARRAY(DependencyEdge) edges;
    ARRAY(DependencyReason) reasons; /* by edge, for those of the model */
    ARRAY(Sighting) sightings;       /* by operation; only those of crashed ones mean anything */
    DirectAnomaly anomaly;           /* the earliest that was found. The edges are then incomplete */
    ModelWarnings warnings;

    bool is_partial; /* some order could not be inferred, so the lack of a cycle proves nothing */
    bool no_memory, out_of_time;
    uint64_t steps; /* since the clock was read */
};

static inline bool graph_works(const DependencyGraph *graph) {
    return !graph->no_memory && !graph->out_of_time;
}

/* Counts work, and returns graph_works. `bytes` is what the caller holds beside the graph. */
bool graph_spend(DependencyGraph *graph, uint64_t steps, uint64_t bytes);

/* Returns the first of so many new nodes. Without memory it fails the graph. */
Word graph_add_nodes(DependencyGraph *graph, size_t count);

static inline void graph_add_edge(DependencyGraph *graph, Word from, Word to, Word reader) {
    if (graph->no_memory || graph->edges.count == MOST_EDGES ||
        !ARRAY_PUSH(graph->edges, (DependencyEdge){from, graph->last_edge.items[to], reader}))
        graph->no_memory = true;
    else
        graph->last_edge.items[to] = (Word)graph->edges.count - 1;
}

/* For a model. Through a junction, the edge into it gives the reason, and the edge out of it the `later`. */
static inline void graph_add_dependency(DependencyGraph *graph, Word from, Word to, Word reader,
                                        DependencyReason reason) {
    if (from == to)
        return;
    graph_add_edge(graph, from, to, reader);
    graph->no_memory |= !ARRAY_PUSH(graph->reasons, reason);
}

void graph_free(DependencyGraph *graph);

#endif
