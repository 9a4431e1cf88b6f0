#include "models/dependencies.h"

#include "base/clock.h"

enum { STEPS_BETWEEN_LOOKS = 1 << 14 };
enum { BYTES_PER_NODE = 32 }; /* with what a search of the graph takes */

bool graph_spend(DependencyGraph *graph, uint64_t steps, uint64_t bytes) {
    graph->steps += steps;
    if (graph->steps >= STEPS_BETWEEN_LOOKS) {
        graph->steps = 0;
        bytes += graph->last_edge.count * BYTES_PER_NODE + graph->edges.count * sizeof(DependencyEdge) +
                 graph->reasons.count * sizeof(DependencyReason);
        graph->no_memory |= bytes > graph->most_bytes;
        graph->out_of_time |= (graph->stop && *graph->stop) || clock_seconds() > graph->deadline;
    }
    return graph_works(graph);
}

Word graph_add_nodes(DependencyGraph *graph, size_t count) {
    Words *last_edge = &graph->last_edge;
    size_t first = last_edge->count;
    graph->no_memory |= first + count >= NONE || !graph_spend(graph, count, count * BYTES_PER_NODE) ||
                        !ARRAY_RESERVE(*last_edge, first + count);
    while (!graph->no_memory && last_edge->count < first + count)
        last_edge->items[last_edge->count++] = NONE;
    return (Word)first;
}

void graph_free(DependencyGraph *graph) {
    ARRAY_FREE(graph->last_edge);
    ARRAY_FREE(graph->edges);
    ARRAY_FREE(graph->reasons);
    ARRAY_FREE(graph->sightings);
}
