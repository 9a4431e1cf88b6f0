/* The shortest cycle of a dependency graph. */
#ifndef EXPLAIN_ANOMALY_SHORTEST_CYCLE_H
#define EXPLAIN_ANOMALY_SHORTEST_CYCLE_H

#include "solve/dependency_graph.h"

/* An edge between two operations, which may have led through junctions. It ends where the next begins. */
typedef struct {
    Word from, reader; /* nodes, as in a DependencyEdge */
    DependencyReason reason;
} CycleEdge;

/* Start with a zeroed struct. */
typedef struct {
    ARRAY(CycleEdge) edges; /* none if the graph has no cycle */
    bool is_shortest;       /* or else time ran out */
} Cycle;

/* If the graph has a cycle this finds one, even after the deadline. False
 * without memory. */
bool find_shortest_cycle(const TaskGraph *graph, double deadline, Cycle *cycle);

#endif
