/* Every order that explains the task keeps each edge of the graph, so a cycle makes it invalid. Unless the
 * graph is partial, the model also promises the converse: every order that keeps the edges gives each
 * operation its result. The walk finishes a node only after all that must precede it, so that order is the
 * witness. */
#include "solve/by_dependencies.h"

#include "base/status.h"
#include "solve/dependency_graph.h"
#include "solve/methods.h"

#include <math.h>

enum { FEWEST_OPERATIONS_TO_KEEP = 1 << 14 }; /* a smaller graph is built again in a few milliseconds */
/* The search slows down with each key. In a short task that is no matter, and it needs no luck. */
enum { FEWEST_OPERATIONS_TO_GUESS = 1 << 10 };

/* The completion by which an operation is known to have taken effect, or TIME_NEVER if it need not have. */
static Time known_by(const TaskGraph *graph, Word node) {
    const Operation *operation = node_operation(graph, node);
    if (operation->outcome == OUTCOME_OK)
        return operation->completion;
    Word reader = graph->graph.sightings.items[node].reader;
    return reader == NONE ? TIME_NEVER : node_operation(graph, reader)->completion;
}

/* The completion by which every operation and edge is known, of the cycle that closes at a node of the path.
 */
static Time cycle_known_by(const TaskGraph *graph, const GraphWalk *walk, Word node) {
    Time time = 0;
    for (const WalkFrame *frame = &walk->path[walk->depth - 1];; frame--) {
        Word reader = graph->graph.edges.items[frame->edge].reader;
        if (!is_junction(graph, frame->node))
            time = MAX(time, known_by(graph, frame->node));
        if (reader != NONE)
            time = MAX(time, known_by(graph, reader));
        if (frame->node == node)
            return time;
    }
}

/* TIME_NEVER if there is no cycle. `witness` may be NULL. */
static Time sort_graph(TaskGraph *graph, Witness *witness) {
    GraphWalk walk;
    graph->graph.no_memory |= !graph_walk_begin(&walk, &graph->graph) ||
                              (witness && !ARRAY_RESERVE(*witness, graph->graph.operation_count));
    WalkEvent event = graph->graph.no_memory ? WALK_ENDED : WALK_ENTERED;
    Word node = NONE;
    while (event != WALK_ENDED && event != WALK_LOOPED) {
        event = graph_walk_next(&walk, &node);
        if (witness && event == WALK_FINISHED && !is_junction(graph, node) &&
            known_by(graph, node) != TIME_NEVER) {
            OperationId id = operation_of_node(graph, node);
            witness->items[witness->count++] = (WitnessStep){id.object, id.operation, 0};
        }
    }
    Time wrong_by = event == WALK_LOOPED ? cycle_known_by(graph, &walk, node) : TIME_NEVER;
    graph_walk_free(&walk);
    return wrong_by;
}

/* Other threads' use of memory is not counted, so that it cannot change a verdict. */
static uint64_t room_beside_values(const Options *options, const Rules *rules) {
    return options->memory - MIN(values_bytes(rules->values), options->memory / 2);
}

typedef enum { GRAPH_DECIDED, GRAPH_PARTIAL, GRAPH_MALFORMED } GraphOutcome;

/* As with an encoding, even a brief try has the whole timeout. */
static TaskGraph empty_graph(const Solver *solver, const Rules *rules, const Task *task) {
    const Options *options = solver->session.options;
    return (TaskGraph){
        .task = task,
        .graph = {.most_bytes = room_beside_values(options, rules),
                  .deadline = options->timeout > 0 ? clock_seconds() + options->timeout : INFINITY,
                  .stop = &solver->session.resources->stop}};
}

/* Returns a completion by which the graph shows the task to have gone wrong, or TIME_NEVER. */
static Time judge_graph(TaskGraph *graph, Witness *witness) {
    return graph->graph.anomaly.name ? graph->graph.anomaly.time : sort_graph(graph, witness);
}

static void record_verdict(const Rules *rules, const DependencyGraph *graph, Time wrong_by, Task *task) {
    task->warnings = graph->warnings;
    task->decision = (Decision){.verdict = wrong_by == TIME_NEVER ? LINSWEEP_VALID : LINSWEEP_INVALID,
                                .time = splits_by_object(rules->condition) ? wrong_by : TIME_NEVER,
                                .method = LINSWEEP_BY_MONITOR};
}

/* `witness` is the task's, or NULL. */
static GraphOutcome try_inferring(const Solver *solver, const Rules *rules, Task *task, Witness *witness) {
    TaskGraph task_graph = empty_graph(solver, rules, task);
    const DependencyGraph *graph = &task_graph.graph;
    bool is_filled = task_graph_fill(&task_graph, rules);
    Time wrong_by = is_filled ? judge_graph(&task_graph, witness) : TIME_NEVER;
    GraphOutcome outcome = GRAPH_DECIDED;
    if (!graph_works(graph))
        task->decision = unknown_for(graph->out_of_time ? REASON_TIMEOUT : REASON_MEMORY);
    else if (!is_filled || (graph->is_partial && wrong_by == TIME_NEVER))
        outcome = is_filled ? GRAPH_PARTIAL : GRAPH_MALFORMED;
    else
        record_verdict(rules, graph, wrong_by, task);
    if (wrong_by != TIME_NEVER && graph->operation_count >= FEWEST_OPERATIONS_TO_KEEP)
        task->graph = malloc(sizeof task_graph);
    if (task->graph)
        *task->graph = task_graph;
    else
        task_graph_free(&task_graph);
    return outcome;
}

/* A guess can prove only that the task is valid. */
static bool try_guessing(const Solver *solver, const Rules *rules, Task *task, Witness *witness) {
    size_t operations = 0;
    for (uint32_t i = 0; i < task->object_count; i++)
        operations += task->objects[i].count;
    if (operations < FEWEST_OPERATIONS_TO_GUESS && !tuned(solver->session.options, TUNE_TINY))
        return false;
    TaskGraph graph = empty_graph(solver, rules, task);
    graph.graph.guesses = true;
    task->witness.count = 0;
    bool is_valid = task_graph_fill(&graph, rules) && judge_graph(&graph, witness) == TIME_NEVER &&
                    graph_works(&graph.graph);
    if (is_valid)
        record_verdict(rules, &graph.graph, TIME_NEVER, task);
    task_graph_free(&graph);
    return is_valid;
}

/* False if the task is left to other methods. */
static bool try_graph(const Solver *solver, const Rules *rules, Task *task, bool wants_witness) {
    double began = clock_seconds();
    Witness *witness = wants_witness ? &task->witness : NULL;
    GraphOutcome outcome = try_inferring(solver, rules, task, witness);
    bool is_decided =
        outcome == GRAPH_DECIDED || (outcome == GRAPH_PARTIAL && try_guessing(solver, rules, task, witness));
    if (!is_decided || task->decision.verdict != LINSWEEP_VALID)
        ARRAY_FREE(task->witness);
    task->seconds += clock_seconds() - began;
    return is_decided;
}

linsweep_status decide_by_dependencies(Solver *solver, const Rules *rules, Task *tasks, size_t count,
                                       Request request, DecideTasks *otherwise) {
    if (!rules->model->find_dependencies || tuned(solver->session.options, TUNE_NO_MONITORS))
        return otherwise(solver, rules, tasks, count, request);
    linsweep_status status = LINSWEEP_OK;
    for (size_t first = 0, end = 0; first < count && status == LINSWEEP_OK; first = ++end) {
        while (end < count && !try_graph(solver, rules, &tasks[end], request.witness))
            end++;
        status = first < end ? otherwise(solver, rules, tasks + first, end - first, request) : LINSWEEP_OK;
    }
    /* A graph that was stopped has left its task unknown, which is not a result. */
    return status == LINSWEEP_OK ? session_check_stop(&solver->session) : status;
}
