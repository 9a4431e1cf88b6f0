/* A cycle is named by its edges, as by Adya ("Weak Consistency", 1999), with Elle's suffixes:
 *
 *     G0         only ww
 *     G1c        ww and wr
 *     G-single   exactly one rw
 *     G2         more than one */
#include "explain/anomaly/anomaly.h"

#include "explain/anomaly/shortest_cycle.h"

#include <string.h>

/* The graph links each version of a key only to the next. Two edges that meet at one version say as much as
 * one that skips it, if the first or the second is a ww. The cycle keeps its name. */
static bool join_edges(CycleEdge *first, const CycleEdge *second) {
    DependencyReason *a = &first->reason, b = second->reason;
    if (a->later == VALUE_ABSENT || a->key != b.key || a->later != b.earlier ||
        (a->kind != DEPENDENCY_WW && b.kind != DEPENDENCY_WW))
        return false;
    a->later = b.later;
    if (a->kind == DEPENDENCY_WW) {
        a->kind = b.kind;
        first->reader = second->reader;
    }
    return true;
}

static void join_cycle(Cycle *cycle) {
    CycleEdge *edges = cycle->edges.items;
    size_t count = cycle->edges.count, kept = 1;
    for (size_t i = 1; i < count; i++)
        if (kept + count - i == 2 || !join_edges(&edges[kept - 1], &edges[i]))
            edges[kept++] = edges[i];
    if (kept > 2 && join_edges(&edges[kept - 1], &edges[0]))
        edges[0] = edges[--kept];
    cycle->edges.count = kept;
}

static void name_cycle(const Cycle *cycle, Condition condition, Anomaly *anomaly) {
    size_t counts[DEPENDENCY_ORDER + 1] = {0};
    for (size_t i = 0; i < cycle->edges.count; i++)
        counts[cycle->edges.items[i].reason.kind]++;
    anomaly->name = counts[DEPENDENCY_RW] > 1 ? "G2"
                    : counts[DEPENDENCY_RW]   ? "G-single"
                    : counts[DEPENDENCY_WR]   ? "G1c"
                                              : "G0";
    if (counts[DEPENDENCY_ORDER])
        anomaly->suffix = condition == CONDITION_SEQUENTIAL ? "-process" : "-realtime";
}

static void add_evidence(const TaskGraph *graph, Word reader, Value key, Anomaly *anomaly) {
    OperationId id = operation_of_node(graph, reader);
    index_add(&anomaly->cells, pair_key(id.object, key));
    if (index_find(&anomaly->named, id_key(id)) == INDEX_MISSING)
        index_add(&anomaly->evidence, id_key(id));
}

/* It begins with the operation that was called first. */
static bool take_cycle(const TaskGraph *graph, const Cycle *cycle, Anomaly *anomaly) {
    const CycleEdge *edges = cycle->edges.items;
    size_t count = cycle->edges.count, first = 0;
    for (size_t i = 1; i < count; i++)
        if (node_operation(graph, edges[i].from)->call < node_operation(graph, edges[first].from)->call)
            first = i;
    for (size_t i = 0; i < count; i++) {
        const CycleEdge *edge = &edges[(first + i) % count];
        index_add(&anomaly->named, id_key(operation_of_node(graph, edge->from)));
        if (!ARRAY_PUSH(anomaly->reasons, edge->reason))
            return false;
    }
    for (const CycleEdge *edge = edges; edge < edges + count; edge++) {
        Sighting sighting = graph->graph.sightings.items[edge->from];
        if (edge->reader != NONE)
            add_evidence(graph, edge->reader, edge->reason.key, anomaly);
        if (sighting.reader != NONE)
            add_evidence(graph, sighting.reader, sighting.key, anomaly);
    }
    return true;
}

static bool find_cycle(const Rechecker *rechecker, const TaskGraph *graph, Anomaly *anomaly) {
    Cycle cycle = {0};
    bool ok = find_shortest_cycle(graph, rechecker->deadline, &cycle);
    if (ok && cycle.edges.count) {
        join_cycle(&cycle);
        name_cycle(&cycle, rechecker->rules.condition, anomaly);
        anomaly->is_shortest = cycle.is_shortest;
        ok = take_cycle(graph, &cycle, anomaly);
    }
    ARRAY_FREE(cycle.edges);
    return ok;
}

static bool take_direct(const TaskGraph *graph, Anomaly *anomaly) {
    const DirectAnomaly *direct = &graph->graph.anomaly;
    anomaly->name = direct->name;
    anomaly->pattern = direct->pattern;
    anomaly->time = direct->time;
    anomaly->is_shortest = true;
    for (size_t i = 0; i < ANOMALY_PARTS; i++) {
        if (direct->operations[i] == NONE)
            continue;
        if (i == 0 || (i == 1 && strstr(direct->pattern, "{1}")))
            index_add(&anomaly->named, id_key(operation_of_node(graph, direct->operations[i])));
        add_evidence(graph, direct->operations[i], direct->reason.key, anomaly);
    }
    return ARRAY_PUSH(anomaly->reasons, direct->reason);
}

static void read_graph(const Rechecker *rechecker, const TaskGraph *graph, Anomaly *anomaly) {
    *anomaly = (Anomaly){.suffix = "", .time = TIME_NEVER};
    bool ok = graph->graph.anomaly.name ? take_direct(graph, anomaly) : find_cycle(rechecker, graph, anomaly);
    if (!ok || anomaly->named.failed || anomaly->evidence.failed || anomaly->cells.failed)
        anomaly_free(anomaly);
}

bool find_anomaly(Rechecker *rechecker, const Task *task, Anomaly *anomaly) {
    if (task->graph) {
        TaskGraph kept = *task->graph;
        kept.task = task;
        read_graph(rechecker, &kept, anomaly);
    } else if (rechecker->rules.model->find_dependencies) {
        TaskGraph graph = {
            .task = task,
            .graph = {.most_bytes = rechecker_room(rechecker), .deadline = rechecker->deadline}};
        if (task_graph_fill(&graph, &rechecker->rules))
            read_graph(rechecker, &graph, anomaly);
        task_graph_free(&graph);
    }
    return anomaly->name;
}

void anomaly_free(Anomaly *anomaly) {
    index_free(&anomaly->named);
    index_free(&anomaly->evidence);
    index_free(&anomaly->cells);
    ARRAY_FREE(anomaly->reasons);
    *anomaly = (Anomaly){0};
}
