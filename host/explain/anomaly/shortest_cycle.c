/* In a depth-first walk, every cycle has a node that is entered first. All its other nodes are entered while
 * that one is on the path, and one of them loops back to it. So it is enough to run Dijkstra's search from
 * each node that the walk loops to, among those entered below it, and only as far as the best cycle so far.
 * The walk follows the order of calls, so a short anomaly leaves few nodes to search, however long the
 * history. */
#include "explain/anomaly/shortest_cycle.h"

#include "base/clock.h"

#include <assert.h>

/* A path costs so much for each operation on it. Between cycles of one length, the remainder prefers the one
 * that breaks the weakest guarantee: it has no edge that rests on the condition, then few rw, then few wr. */
#define OPERATION_COST (UINT64_C(1) << 32)
static const uint64_t surcharges[] = {
    [DEPENDENCY_WW] = 0, [DEPENDENCY_WR] = 1, [DEPENDENCY_RW] = 4, [DEPENDENCY_ORDER] = 16};

/* In a path: the condition's order, taken in one step and not through its junctions. */
#define WHOLE_ORDER (NONE - 1)

/* No cycle is shorter than two operations, so once there is one of those, only so many edges are looked at.
 */
enum { EDGES_TO_BREAK_TIES = 1 << 20 };

/* The walk entered a node as its `number`th, and left it when it had entered `end` nodes. */
typedef struct {
    Word number, end;
} Subtree;

/* A path from a node to the start of the search. */
typedef struct {
    uint64_t cost;
    Word node;
    Word edge, rest; /* its first edge, and the path from that edge's end: an index among those settled */
} Reach;

typedef struct {
    const TaskGraph *graph;
    Subtree *subtrees;      /* by node */
    Word *settled_for;      /* by node: one more than the start of the last search that settled it */
    ARRAY(uint64_t) starts; /* each a pair_key of its number and the node */
    ARRAY(Reach) heap, settled;
    uint64_t best_cost, edges_seen;
    ARRAY(Reach) best; /* a path from each node of the best cycle, in order */
    bool no_memory;
} CycleSearch;

static bool walk_graph(CycleSearch *search) {
    GraphWalk walk;
    bool ok = graph_walk_begin(&walk, &search->graph->graph);
    Word node, entered = 0;
    for (WalkEvent event; ok && (event = graph_walk_next(&walk, &node)) != WALK_ENDED;) {
        Subtree *subtree = &search->subtrees[node];
        if (event == WALK_ENTERED) {
            *subtree = (Subtree){entered++, 0};
        } else if (event == WALK_FINISHED) {
            subtree->end = entered;
        } else if (subtree->end != NONE) {
            subtree->end = NONE; /* until it is finished, this says that it is listed */
            ok = ARRAY_PUSH(search->starts, pair_key(subtree->number, node));
        }
    }
    graph_walk_free(&walk);
    sort_keys(search->starts.items, search->starts.count);
    return ok;
}

/* ---- Dijkstra's search ---- */

static void heap_push(CycleSearch *search, Reach reach) {
    if (!ARRAY_PUSH(search->heap, reach)) {
        search->no_memory = true;
        return;
    }
    Reach *heap = search->heap.items;
    size_t hole = search->heap.count - 1;
    for (; hole && heap[(hole - 1) / 2].cost > reach.cost; hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = reach;
}

static Reach heap_pop(CycleSearch *search) {
    Reach *heap = search->heap.items;
    size_t count = --search->heap.count, hole = 0;
    Reach cheapest = heap[0], last = heap[count];
    for (size_t child = 1; child < count; hole = child, child = 2 * hole + 1) {
        child += child + 1 < count && heap[child + 1].cost < heap[child].cost;
        if (last.cost <= heap[child].cost)
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
    return cheapest;
}

static DependencyReason reason_of(const DependencyGraph *graph, Word edge) {
    return edge < graph->reasons.count
               ? graph->reasons.items[edge]
               : (DependencyReason){DEPENDENCY_ORDER, VALUE_ABSENT, VALUE_ABSENT, VALUE_ABSENT};
}

static void keep_cycle(CycleSearch *search, Reach closed) {
    search->best_cost = closed.cost;
    search->best.count = 0;
    for (Reach reach = closed; reach.edge != NONE; reach = search->settled.items[reach.rest])
        search->no_memory |= !ARRAY_PUSH(search->best, reach);
}

/* The condition's junctions can be a long way round, so a path that the condition closes is closed at once.
 * Returns the least that it could then cost to close the path by entering them. */
static uint64_t close_by_order(CycleSearch *search, Word start, Word path) {
    Reach reach = search->settled.items[path];
    Reach closed = {reach.cost + OPERATION_COST + surcharges[DEPENDENCY_ORDER], start, WHOLE_ORDER, path};
    if (is_junction(search->graph, start) || is_junction(search->graph, reach.node))
        return reach.cost;
    if (closed.cost < search->best_cost && condition_orders(search->graph, start, reach.node))
        keep_cycle(search, closed);
    return closed.cost + OPERATION_COST;
}

/* Lengthens the path that was settled last by each edge into its node. */
static void extend_path(CycleSearch *search, Word start) {
    const DependencyGraph *graph = &search->graph->graph;
    Word rest = (Word)search->settled.count - 1;
    Reach reach = search->settled.items[rest];
    Subtree below = search->subtrees[start];
    uint64_t through_order = close_by_order(search, start, rest);
    for (Word edge = graph->last_edge.items[reach.node]; edge != NONE; edge = graph->edges.items[edge].next) {
        Reach longer = {reach.cost, graph->edges.items[edge].from, edge, rest};
        Word number = search->subtrees[longer.node].number;
        search->edges_seen++;
        if (!is_junction(search->graph, longer.node))
            longer.cost += OPERATION_COST + surcharges[reason_of(graph, edge).kind];
        uint64_t least = longer.node >= search->graph->first_call ? through_order : longer.cost;
        if (least >= search->best_cost || number < below.number || number >= below.end)
            continue;
        if (longer.node == start)
            keep_cycle(search, longer);
        else if (search->settled_for[longer.node] != start + 1)
            heap_push(search, longer);
    }
}

static void search_from(CycleSearch *search, Word start) {
    search->heap.count = search->settled.count = 0;
    heap_push(search, (Reach){0, start, NONE, NONE});
    while (search->heap.count && search->heap.items->cost < search->best_cost && !search->no_memory) {
        Reach reach = heap_pop(search);
        if (search->settled_for[reach.node] == start + 1)
            continue;
        search->settled_for[reach.node] = start + 1;
        if (ARRAY_PUSH(search->settled, reach))
            extend_path(search, start);
        else
            search->no_memory = true;
    }
}

/* Returns whether the best cycle is known to be a shortest. */
static bool search_from_each(CycleSearch *search, double deadline) {
    for (size_t i = 0; i < search->starts.count && !search->no_memory; i++) {
        bool is_pair = search->best_cost / OPERATION_COST == 2;
        if (i && (clock_seconds() > deadline || (is_pair && search->edges_seen > EDGES_TO_BREAK_TIES)))
            return is_pair;
        search_from(search, (Word)search->starts.items[i]);
    }
    return true;
}

/* ---- The result ---- */

static bool skip_junctions(const CycleSearch *search, Cycle *cycle) {
    const DependencyGraph *graph = &search->graph->graph;
    size_t count = search->best.count, first = 0;
    while (first < count && is_junction(search->graph, search->best.items[first].node))
        first++;
    for (size_t i = 0; i < count; i++) {
        Reach reach = search->best.items[(first + i) % count];
        CycleEdge edge = {reach.node,
                          reach.edge == WHOLE_ORDER ? NONE : graph->edges.items[reach.edge].reader,
                          reason_of(graph, reach.edge)};
        if (is_junction(search->graph, edge.from)) {
            assert(cycle->edges.count);
            cycle->edges.items[cycle->edges.count - 1].reason.later = edge.reason.later;
        } else if (!ARRAY_PUSH(cycle->edges, edge)) {
            return false;
        }
    }
    return true;
}

bool find_shortest_cycle(const TaskGraph *graph, double deadline, Cycle *cycle) {
    size_t nodes = graph->graph.last_edge.count + 1;
    CycleSearch search = {.graph = graph,
                          .subtrees = calloc(nodes, sizeof(Subtree)),
                          .settled_for = calloc(nodes, sizeof(Word)),
                          .best_cost = UINT64_MAX};
    bool ok = search.subtrees && search.settled_for && walk_graph(&search);
    cycle->is_shortest = ok && search_from_each(&search, deadline);
    ok = ok && !search.no_memory && skip_junctions(&search, cycle);
    free(search.subtrees);
    free(search.settled_for);
    ARRAY_FREE(search.starts);
    ARRAY_FREE(search.heap);
    ARRAY_FREE(search.settled);
    ARRAY_FREE(search.best);
    return ok;
}
