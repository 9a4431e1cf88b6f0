/* A condition can order n operations in n^2 pairs, so its order goes through junctions. Each operation has
 * one that stands for its call, with an edge to it and one to the junction of the next call: the object's, or
 * under `sequential` the process's. An operation that succeeded then needs one edge, to the first call that
 * must follow it. */
#include "solve/dependency_graph.h"

#include "solve/calls.h"

#include <assert.h>

/* The first operation that is called after a time, at which operation `from` has been called. */
static Word first_called_after(const Object *object, Word from, Time time) {
    Word low = from + 1, high = low;
    for (Word stride = 1; high < object->count && object->operations[high].call <= time; stride *= 2) {
        low = high + 1;
        high += stride;
    }
    for (high = MIN(high, object->count); low < high;) {
        Word middle = low + (high - low) / 2;
        if (object->operations[middle].call <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The first operation after the busy period that begins with `first`. */
static Word end_of_busy_period(const Object *object, Word first) {
    Word next = first;
    for (Time until = object->operations[first].call;
         next < object->count && object->operations[next].call <= until; next++) {
        const Operation *operation = &object->operations[next];
        until = MAX(until, operation->outcome == OUTCOME_INFO ? TIME_NEVER : operation->completion);
    }
    return next;
}

/* These conditions split by object, so the operations' nodes are their indices. */
static void add_real_time(TaskGraph *task_graph) {
    DependencyGraph *graph = &task_graph->graph;
    const Object *object = task_graph->task->objects;
    bool is_quiescent = task_graph->condition == CONDITION_QUIESCENT;
    Word calls = task_graph->first_call;
    graph->no_memory |= !words_fill(&task_graph->followers, object->count, NONE);
    for (Word i = 0, next = 0; i < object->count && graph_spend(graph, 1, 0); i++) {
        const Operation *operation = &object->operations[i];
        graph_add_edge(graph, calls + i, i, NONE);
        if (i)
            graph_add_edge(graph, calls + i - 1, calls + i, NONE);
        if (is_quiescent && i == next)
            next = end_of_busy_period(object, i);
        if (operation->outcome != OUTCOME_OK)
            continue;
        if (!is_quiescent)
            next = first_called_after(object, i, operation->completion);
        task_graph->followers.items[i] = next;
        if (next < object->count)
            graph_add_edge(graph, i, calls + next, NONE);
    }
}

static void add_program_order(TaskGraph *task_graph) {
    DependencyGraph *graph = &task_graph->graph;
    Word calls = task_graph->first_call;
    const Word *firsts = task_graph->firsts.items;
    Calls list = {0};
    graph->no_memory |= !calls_list(&list, task_graph->task);
    for (size_t i = 0; i < list.count && graph_spend(graph, 1, list.count * sizeof(Call)); i++) {
        const Call *call = &list.items[i];
        Word node = firsts[call->object] + call->operation;
        graph_add_edge(graph, calls + node, node, NONE);
        if (call->previous == NONE)
            continue;
        const Call *previous = &list.items[call->previous];
        Word before = firsts[previous->object] + previous->operation;
        graph_add_edge(graph, calls + before, calls + node, NONE);
        if (operation_called(task_graph->task, previous)->outcome == OUTCOME_OK)
            graph_add_edge(graph, before, calls + node, NONE);
    }
    ARRAY_FREE(list);
}

static void add_condition(TaskGraph *task_graph, Condition condition) {
    DependencyGraph *graph = &task_graph->graph;
    task_graph->condition = condition;
    task_graph->first_call =
        graph_add_nodes(graph, condition == CONDITION_SERIALIZABLE ? 0 : graph->operation_count);
    assert(!splits_by_object(condition) || task_graph->task->object_count == 1);
    if (condition == CONDITION_SEQUENTIAL)
        add_program_order(task_graph);
    else if (condition != CONDITION_SERIALIZABLE)
        add_real_time(task_graph);
}

bool condition_orders(const TaskGraph *graph, Word from, Word to) {
    if (graph->condition != CONDITION_SEQUENTIAL)
        return graph->condition != CONDITION_SERIALIZABLE && graph->followers.items[from] <= to;
    const Operation *first = node_operation(graph, from), *second = node_operation(graph, to);
    return first->outcome == OUTCOME_OK && first->process == second->process && first->call < second->call;
}

static void add_operations(TaskGraph *task_graph) {
    DependencyGraph *graph = &task_graph->graph;
    const Task *task = task_graph->task;
    for (uint32_t i = 0; i < task->object_count; i++) {
        Word first = graph_add_nodes(graph, task->objects[i].count);
        graph->no_memory |= !ARRAY_PUSH(task_graph->firsts, first);
    }
    graph->operation_count = (Word)graph->last_edge.count;
    graph->no_memory |= !ARRAY_RESIZE(graph->sightings, graph->operation_count);
    for (size_t i = 0; i < graph->sightings.count; i++)
        graph->sightings.items[i].reader = NONE;
}

bool task_graph_fill(TaskGraph *task_graph, const Rules *rules) {
    DependencyGraph *graph = &task_graph->graph;
    const Task *task = task_graph->task;
    add_operations(task_graph);
    for (uint32_t i = 0; i < task->object_count && graph_works(graph); i++)
        if (!rules->model->find_dependencies(rules, task->objects[i].operations, task->objects[i].count,
                                             task_graph->firsts.items[i], graph))
            return false;
    if (graph_works(graph) && !graph->anomaly.name)
        add_condition(task_graph, rules->condition);
    return graph_works(graph);
}

void task_graph_free(TaskGraph *graph) {
    graph_free(&graph->graph);
    ARRAY_FREE(graph->firsts);
    ARRAY_FREE(graph->followers);
}

void task_graph_delete(TaskGraph *graph) {
    task_graph_free(graph);
    free(graph);
}

OperationId operation_of_node(const TaskGraph *graph, Word node) {
    assert(!is_junction(graph, node));
    uint32_t low = 0, high = (uint32_t)graph->firsts.count;
    while (low + 1 < high) {
        uint32_t middle = low + (high - low) / 2;
        if (graph->firsts.items[middle] <= node)
            low = middle;
        else
            high = middle;
    }
    return (OperationId){low, node - graph->firsts.items[low]};
}

/* ---- Walking ---- */

enum { UNVISITED, ON_PATH, FINISHED };

bool graph_walk_begin(GraphWalk *walk, const DependencyGraph *graph) {
    size_t nodes = graph->last_edge.count + 1;
    *walk = (GraphWalk){.graph = graph, .marks = calloc(nodes, 1), .path = malloc(nodes * sizeof(WalkFrame))};
    return walk->marks && walk->path;
}

static WalkEvent enter(GraphWalk *walk, Word node) {
    walk->marks[node] = ON_PATH;
    walk->path[walk->depth++] = (WalkFrame){node, NONE};
    return WALK_ENTERED;
}

WalkEvent graph_walk_next(GraphWalk *walk, Word *node) {
    const DependencyGraph *graph = walk->graph;
    if (!walk->depth) {
        while (walk->next_root < graph->operation_count && walk->marks[walk->next_root] != UNVISITED)
            walk->next_root++;
        *node = walk->next_root;
        return *node < graph->operation_count ? enter(walk, *node) : WALK_ENDED;
    }
    const DependencyEdge *edges = graph->edges.items;
    WalkFrame *frame = &walk->path[walk->depth - 1];
    Word edge = frame->edge == NONE ? graph->last_edge.items[frame->node] : edges[frame->edge].next;
    while (edge != NONE && walk->marks[edges[edge].from] == FINISHED)
        edge = edges[edge].next;
    if (edge == NONE) {
        *node = frame->node;
        walk->marks[*node] = FINISHED;
        walk->depth--;
        return WALK_FINISHED;
    }
    frame->edge = edge;
    *node = edges[edge].from;
    return walk->marks[*node] == ON_PATH ? WALK_LOOPED : enter(walk, *node);
}

void graph_walk_free(GraphWalk *walk) {
    free(walk->marks);
    free(walk->path);
}
