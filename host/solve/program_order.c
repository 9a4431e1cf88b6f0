/* The problem's state is a word for each process, which counts its steps so far, and then the state of each
 * object. Its pool holds the objects' pools, and then Instructions: an operation's action, with the offsets
 * of its object's state and pool. A process's completed operations are one entry, which runs a list of
 * Instructions. Every other operation is an entry of its own that need not take effect. */
#include "solve/program_order.h"

#include "solve/retime.h"

#include <assert.h>

static bool is_live(const ProcessOperation *operation) { return operation->entry->kind == ENTRY_LIVE; }

static int by_process(const void *a, const void *b) {
    const ProcessOperation *first = a, *second = b;
    uint64_t one = pair_key(2 * first->process + !is_live(first), first->call);
    uint64_t other = pair_key(2 * second->process + !is_live(second), second->call);
    return (one > other) - (one < other);
}

/* An Index numbers pairs of words, so an action and its object are numbered a pair at a time. */
static bool number_actions(ProgramOrder *order) {
    Index halves = {0}, actions = {0};
    for (size_t i = 0; i < order->operations.count; i++) {
        ProcessOperation *operation = &order->operations.items[i];
        Action own = operation->entry->action;
        Word operands = index_add(&halves, pair_key(own.a, own.b));
        Word kind = index_add(&halves, pair_key(own.f, own.traits));
        Word action = index_add(&halves, pair_key(kind, operands));
        operation->action = index_add(&actions, pair_key(operation->object, action));
    }
    bool ok = !halves.failed && !actions.failed && words_fill(&order->uses, actions.keys.count, 0);
    for (size_t i = 0; ok && i < order->operations.count; i++)
        order->uses.items[order->operations.items[i].action]++;
    index_free(&halves);
    index_free(&actions);
    return ok;
}

/* An object is encoded as if nothing ordered its operations, so that the model assumes nothing from time. */
bool program_order_read(ProgramOrder *order, Encoder *encoder, const Rules *rules, const Task *task) {
    Retimed retimed = {0};
    Index processes = {0};
    bool ok = ARRAY_RESERVE(order->objects, task->object_count);
    for (uint32_t object = 0; ok && object < task->object_count; object++) {
        Problem *problem = &order->objects.items[order->objects.count++];
        *problem = (Problem){0};
        ok = retime(&retimed, &task->objects[object], CONDITION_SEQUENTIAL) &&
             encode_object(encoder, rules, &retimed.object, FIDELITY_LITERAL, problem) == LINSWEEP_OK &&
             (!rules->model->prepare || rules->model->prepare(problem, false));
        for (size_t i = 0; ok && i < problem->entries.count; i++) {
            const Entry *entry = &problem->entries.items[i];
            const Operation *original = &task->objects[object].operations[entry->origin];
            ok = ARRAY_PUSH(order->operations,
                            (ProcessOperation){index_add(&processes, original->process), object,
                                               original->call, original->completion, entry, NONE});
        }
    }
    ok = ok && !processes.failed && number_actions(order);
    order->process_count = (Word)processes.keys.count;
    if (ok && order->operations.count)
        qsort(order->operations.items, order->operations.count, sizeof(ProcessOperation), by_process);
    retimed_free(&retimed);
    index_free(&processes);
    return ok;
}

static bool admits(Word chosen, Word one) { return chosen == NONE || chosen == one; }

static bool keeps_order(const ProgramOrder *order, Projection projection, const ProcessOperation *operation) {
    return admits(projection.object, operation->object) && admits(projection.process, operation->process) &&
           order->uses.items[operation->action] <= projection.most_uses;
}

size_t program_order_count_kept(const ProgramOrder *order, Projection projection) {
    size_t count = 0;
    for (size_t i = 0; i < order->operations.count; i++)
        count += keeps_order(order, projection, &order->operations.items[i]);
    return count;
}

typedef struct {
    const ProgramOrder *order;
    Projection projection;
    Problem *problem;
    Words states, pools;    /* by object: where its part begins */
    Words optional_offsets; /* by action: the Instruction that its optional entries share, or NONE */
} ProjectionBuilder;

static bool place_objects(ProjectionBuilder *builder) {
    const ProgramOrder *order = builder->order;
    Problem *problem = builder->problem;
    bool ok = words_fill(&problem->start, order->process_count + 1, 0);
    for (Word i = 0; ok && i < order->objects.count; i++) {
        const Problem *object = &order->objects.items[i];
        ok = ARRAY_PUSH(builder->states, (Word)problem->start.count) &&
             ARRAY_PUSH(builder->pools, (Word)problem->pool.count);
        if (!ok || !admits(builder->projection.object, i))
            continue;
        ok = words_append(&problem->start, object->start.items, object->start.count) &&
             words_append(&problem->pool, object->pool.items, object->pool.count);
        problem->kernels = object->joined_kernels ? object->joined_kernels : object->kernels;
        problem->progress_words = MAX(problem->progress_words, object->progress_words);
        problem->atomic &= object->atomic;
        problem->finite &= object->finite;
        problem->beyond_limit |= object->beyond_limit;
    }
    return ok;
}

static bool put_instruction(ProjectionBuilder *builder, const ProcessOperation *operation) {
    assert(operation->object < builder->states.count);
    Instruction instruction = {operation->entry->action, builder->states.items[operation->object],
                               builder->pools.items[operation->object]};
    return words_append(&builder->problem->pool, &instruction, WORDS_IN(Instruction));
}

/* An operation that may take effect once its process has taken `after` steps, or never. Equal actions share
 * one Instruction, so that the sweep sees them as one class of crashed operations. */
static bool add_optional(ProjectionBuilder *builder, const ProcessOperation *operation, Word after) {
    Action own = operation->entry->action;
    if (own.traits & TRAIT_READ_ONLY)
        return true;
    Word *offset = &builder->optional_offsets.items[operation->action];
    if (*offset == NONE) {
        *offset = (Word)builder->problem->pool.count;
        if (!put_instruction(builder, operation))
            return false;
    }
    Word substeps = own.traits & TRAIT_SUBSTEPS;
    Entry entry = {{after ? operation->process : 0, *offset, after, TRAIT_SEQUENCE_CRASH | substeps},
                   0,
                   TIME_NEVER,
                   substeps ? ENTRY_OPTIONAL : ENTRY_CRASHED,
                   (uint32_t)(operation - builder->order->operations.items)};
    return ARRAY_PUSH(builder->problem->entries, entry);
}

static bool is_in_sequence(const ProjectionBuilder *builder, const ProcessOperation *operation) {
    return is_live(operation) && keeps_order(builder->order, builder->projection, operation);
}

/* The operations of one process lie from `first` up to `end`. A crashed one that keeps its order must follow
 * the completed ones that were called before it. */
static bool add_process(ProjectionBuilder *builder, const ProcessOperation *first,
                        const ProcessOperation *end) {
    Problem *problem = builder->problem;
    Entry sequence = {{first->process, (Word)problem->pool.count, 0, TRAIT_SEQUENCE | TRAIT_SUBSTEPS},
                      0,
                      1,
                      ENTRY_LIVE,
                      (uint32_t)(first - builder->order->operations.items)};
    bool ok = true;
    for (const ProcessOperation *operation = first; ok && operation < end; operation++)
        if (is_in_sequence(builder, operation)) {
            sequence.action.b++;
            ok = put_instruction(builder, operation);
        }
    const ProcessOperation *before = first;
    Word after = 0;
    for (const ProcessOperation *operation = first; ok && operation < end; operation++) {
        if (!admits(builder->projection.object, operation->object) || is_in_sequence(builder, operation))
            continue;
        bool ordered = keeps_order(builder->order, builder->projection, operation);
        for (; ordered && is_live(before) && before->call < operation->call; before++)
            after += is_in_sequence(builder, before);
        ok = add_optional(builder, operation, ordered ? after : 0);
    }
    return ok && (!sequence.action.b || ARRAY_PUSH(problem->entries, sequence));
}

bool program_order_project(const ProgramOrder *order, Projection projection, Problem *problem) {
    ProjectionBuilder builder = {.order = order, .projection = projection, .problem = problem};
    problem_clear(problem);
    problem->atomic = problem->finite = problem->has_processes = true;
    bool ok = words_fill(&builder.optional_offsets, order->uses.count, NONE) && place_objects(&builder);
    const ProcessOperation *operations = order->operations.items;
    for (size_t first = 0, end = 0; ok && first < order->operations.count; first = end) {
        while (end < order->operations.count && operations[end].process == operations[first].process)
            end++;
        ok = add_process(&builder, operations + first, operations + end);
    }
    ARRAY_FREE(builder.states);
    ARRAY_FREE(builder.pools);
    ARRAY_FREE(builder.optional_offsets);
    return ok;
}

/* A step's origin is the first operation of its entry, and `done` counts those of the entry that are over. */
bool program_order_witness(const ProgramOrder *order, const Path *path, Witness *witness) {
    Word *done = calloc(order->operations.count + 1, sizeof *done);
    bool ok = done && ARRAY_RESIZE(*witness, path->count);
    for (size_t i = 0; ok && i < path->count; i++) {
        PathStep step = path->items[i];
        const ProcessOperation *operation = &order->operations.items[step.origin + done[step.origin]];
        witness->items[i] = (WitnessStep){operation->object, operation->entry->origin, step.choice};
        done[step.origin] += step.result == STEP_NEXT;
    }
    free(done);
    return ok;
}

void program_order_free(ProgramOrder *order) {
    for (size_t i = 0; i < order->objects.count; i++)
        problem_free(&order->objects.items[i]);
    ARRAY_FREE(order->objects);
    ARRAY_FREE(order->operations);
    ARRAY_FREE(order->uses);
}
