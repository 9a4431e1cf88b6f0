#include "solve/joint.h"

#include "solve/retime.h"

#include <assert.h>

static bool is_live(const Deed *deed) { return deed->entry->kind == ENTRY_LIVE; }

static int by_process(const void *a, const void *b) {
    const Deed *first = a, *second = b;
    uint64_t one = pair_key(2 * first->process + !is_live(first), first->call);
    uint64_t other = pair_key(2 * second->process + !is_live(second), second->call);
    return (one > other) - (one < other);
}

static bool number_actions(Joint *joint) {
    Index halves = {0}, actions = {0};
    for (size_t i = 0; i < joint->deeds.count; i++) {
        Deed *deed = &joint->deeds.items[i];
        Action own = deed->entry->action;
        Word operands = index_add(&halves, pair_key(own.a, own.b));
        Word kind = index_add(&halves, pair_key(own.f, own.traits));
        Word action = index_add(&halves, pair_key(kind, operands));
        deed->action = index_add(&actions, pair_key(deed->object, action));
    }
    bool room = !halves.failed && !actions.failed && words_fill(&joint->uses, actions.keys.count, 0);
    for (size_t i = 0; room && i < joint->deeds.count; i++)
        joint->uses.items[joint->deeds.items[i].action]++;
    index_free(&halves);
    index_free(&actions);
    return room;
}

/* An object is encoded as if nothing ordered its operations, so that the model assumes nothing from time. */
bool joint_read(Joint *joint, Encoder *encoder, const Rules *rules, const Task *task) {
    Retimed retimed = {0};
    Index processes = {0};
    bool room = ARRAY_RESERVE(joint->objects, task->object_count);
    for (uint32_t object = 0; room && object < task->object_count; object++) {
        Problem *problem = &joint->objects.items[joint->objects.count++];
        *problem = (Problem){0};
        room = retime(&retimed, &task->objects[object], CONDITION_SEQUENTIAL) &&
               encode_object(encoder, rules, &retimed.object, FIDELITY_LITERAL, problem) == LINSWEEP_OK &&
               (!rules->model->prepare || rules->model->prepare(problem, false));
        for (size_t i = 0; room && i < problem->entries.count; i++) {
            const Entry *entry = &problem->entries.items[i];
            const Operation *operation = &task->objects[object].operations[entry->origin];
            room = ARRAY_PUSH(joint->deeds, (Deed){index_add(&processes, operation->process), object,
                                                   operation->call, entry, NONE});
        }
    }
    room = room && !processes.failed && number_actions(joint);
    joint->process_count = (Word)processes.keys.count;
    if (room && joint->deeds.count)
        qsort(joint->deeds.items, joint->deeds.count, sizeof(Deed), by_process);
    retimed_free(&retimed);
    index_free(&processes);
    return room;
}

static bool admits(Word chosen, Word one) { return chosen == NONE || chosen == one; }

static bool is_ordered(const Joint *joint, Projection projection, const Deed *deed) {
    return admits(projection.object, deed->object) && admits(projection.process, deed->process) &&
           joint->uses.items[deed->action] <= projection.most_uses;
}

size_t joint_count_ordered(const Joint *joint, Projection projection) {
    size_t count = 0;
    for (size_t i = 0; i < joint->deeds.count; i++)
        count += is_ordered(joint, projection, &joint->deeds.items[i]);
    return count;
}

typedef struct {
    const Joint *joint;
    Projection projection;
    Problem *problem;
    Words states, pools; /* by object: where its part begins */
    Words loose_offsets; /* by action: the instruction that its stragglers share, to form a class; or NONE */
} Builder;

static bool place_objects(Builder *builder) {
    const Joint *joint = builder->joint;
    Problem *problem = builder->problem;
    bool room = words_fill(&problem->start, joint->process_count + 1, 0);
    for (Word i = 0; room && i < joint->objects.count; i++) {
        const Problem *object = &joint->objects.items[i];
        room = ARRAY_PUSH(builder->states, (Word)problem->start.count) &&
               ARRAY_PUSH(builder->pools, (Word)problem->pool.count);
        if (!room || !admits(builder->projection.object, i))
            continue;
        room = words_append(&problem->start, object->start.items, object->start.count) &&
               words_append(&problem->pool, object->pool.items, object->pool.count);
        problem->kernels = object->joined_kernels ? object->joined_kernels : object->kernels;
        problem->progress_words = MAX(problem->progress_words, object->progress_words);
        problem->finite &= object->finite;
        problem->beyond_limit |= object->beyond_limit;
    }
    return room;
}

static bool put_instruction(Builder *builder, const Deed *deed) {
    assert(deed->object < builder->states.count);
    Instruction instruction = {deed->entry->action, builder->states.items[deed->object],
                               builder->pools.items[deed->object]};
    return words_append(&builder->problem->pool, &instruction, WORDS_IN(Instruction));
}

/* An operation that may take effect once its process has done so many others, or never. */
static bool add_straggler(Builder *builder, const Deed *deed, Word after) {
    Action own = deed->entry->action;
    if (own.traits & TRAIT_READ_ONLY)
        return true;
    Word *offset = &builder->loose_offsets.items[deed->action];
    if (*offset == NONE) {
        *offset = (Word)builder->problem->pool.count;
        if (!put_instruction(builder, deed))
            return false;
    }
    Word substeps = own.traits & TRAIT_SUBSTEPS;
    Entry entry = {{after ? deed->process : 0, *offset, after, TRAIT_SEQUENCE_CRASH | substeps},
                   0,
                   TIME_NEVER,
                   substeps ? ENTRY_OPTIONAL : ENTRY_CRASHED,
                   (uint32_t)(deed - builder->joint->deeds.items)};
    return ARRAY_PUSH(builder->problem->entries, entry);
}

static bool is_in_sequence(const Builder *builder, const Deed *deed) {
    return is_live(deed) && is_ordered(builder->joint, builder->projection, deed);
}

static bool add_process(Builder *builder, const Deed *first, const Deed *end) {
    Problem *problem = builder->problem;
    Entry sequence = {{first->process, (Word)problem->pool.count, 0, TRAIT_SEQUENCE | TRAIT_SUBSTEPS},
                      0,
                      1,
                      ENTRY_LIVE,
                      (uint32_t)(first - builder->joint->deeds.items)};
    bool room = true;
    for (const Deed *deed = first; room && deed < end; deed++)
        if (is_in_sequence(builder, deed)) {
            sequence.action.b++;
            room = put_instruction(builder, deed);
        }
    const Deed *before = first;
    Word after = 0;
    for (const Deed *deed = first; room && deed < end; deed++) {
        if (!admits(builder->projection.object, deed->object) || is_in_sequence(builder, deed))
            continue;
        bool ordered = is_ordered(builder->joint, builder->projection, deed);
        for (; ordered && is_live(before) && before->call < deed->call; before++)
            after += is_in_sequence(builder, before);
        room = add_straggler(builder, deed, ordered ? after : 0);
    }
    return room && (!sequence.action.b || ARRAY_PUSH(problem->entries, sequence));
}

bool joint_project(const Joint *joint, Projection projection, Problem *problem) {
    Builder builder = {.joint = joint, .projection = projection, .problem = problem};
    problem_clear(problem);
    problem->atomic = problem->finite = true;
    bool room = words_fill(&builder.loose_offsets, joint->uses.count, NONE) && place_objects(&builder);
    const Deed *deeds = joint->deeds.items;
    for (size_t first = 0, end = 0; room && first < joint->deeds.count; first = end) {
        while (end < joint->deeds.count && deeds[end].process == deeds[first].process)
            end++;
        room = add_process(&builder, deeds + first, deeds + end);
    }
    ARRAY_FREE(builder.states);
    ARRAY_FREE(builder.pools);
    ARRAY_FREE(builder.loose_offsets);
    return room;
}

bool joint_witness(const Joint *joint, const Path *path, Witness *witness) {
    Word *done = calloc(joint->deeds.count + 1, sizeof *done);
    bool room = done && ARRAY_RESIZE(*witness, path->count);
    for (size_t i = 0; room && i < path->count; i++) {
        PathStep step = path->items[i];
        const Deed *deed = &joint->deeds.items[step.origin + done[step.origin]];
        witness->items[i] = (WitnessStep){deed->object, deed->entry->origin, step.choice};
        done[step.origin] += step.result == STEP_NEXT;
    }
    free(done);
    return room;
}

void joint_free(Joint *joint) {
    for (size_t i = 0; i < joint->objects.count; i++)
        problem_free(&joint->objects.items[i]);
    ARRAY_FREE(joint->objects);
    ARRAY_FREE(joint->deeds);
    ARRAY_FREE(joint->uses);
}
