/* A task's dependency graph (models/dependencies.h), with the order that its condition asks for. */
#ifndef SOLVE_DEPENDENCY_GRAPH_H
#define SOLVE_DEPENDENCY_GRAPH_H

#include "models/dependencies.h"
#include "models/excerpt.h"
#include "solve/task.h"

struct TaskGraph {
    DependencyGraph graph;
    const Task *task;
    Words firsts; /* by object: the node of its first operation */
    Condition condition;
    Word first_call; /* the junctions from this one on carry the condition's order */
    Words followers; /* in real time, by operation: the first of those that must follow it, or NONE */
};

/* The caller sets the task and the graph's limits, and zeroes the rest. The model must have
 * `find_dependencies`. False if an operation is malformed, or if the graph no longer works. */
bool task_graph_fill(TaskGraph *graph, const Rules *rules);
void task_graph_free(TaskGraph *graph);

/* The node must not be a junction. */
OperationId operation_of_node(const TaskGraph *graph, Word node);

static inline const Operation *node_operation(const TaskGraph *graph, Word node) {
    OperationId id = operation_of_node(graph, node);
    return &graph->task->objects[id.object].operations[id.operation];
}

static inline bool is_junction(const TaskGraph *graph, Word node) {
    return node >= graph->graph.operation_count;
}

/* Whether those junctions lead from one operation to another. */
bool condition_orders(const TaskGraph *graph, Word from, Word to);

/* ---- A depth-first walk against the edges, from each operation in turn ---- */

typedef struct {
    Word node;
    Word edge; /* into it: the one that the walk took last, or NONE */
} WalkFrame;

typedef enum {
    WALK_ENTERED,  /* a node, for the first time */
    WALK_FINISHED, /* a node, after all that it reaches and that is not on the path */
    WALK_LOOPED,   /* the last frame's edge comes from a node that is on the path, and so closes a cycle */
    WALK_ENDED
} WalkEvent;

typedef struct {
    const DependencyGraph *graph;
    uint8_t *marks;  /* by node */
    WalkFrame *path; /* each frame's edge comes from the next frame's node */
    size_t depth;
    Word next_root;
} GraphWalk;

bool graph_walk_begin(GraphWalk *walk, const DependencyGraph *graph); /* false without memory */
WalkEvent graph_walk_next(GraphWalk *walk, Word *node);
void graph_walk_free(GraphWalk *walk);

#endif
