#include "search/joint.h"

#include "search/retime.h"

#include <assert.h>

static bool is_live(const Deed *deed) { return deed->entry->kind == ENTRY_LIVE; }

static int by_process(const void *a, const void *b) {
    const Deed *first = a, *second = b;
    uint64_t one = pair_key(2 * first->process + !is_live(first), first->call);
    uint64_t other = pair_key(2 * second->process + !is_live(second), second->call);
    return (one > other) - (one < other);
}

/* An object is encoded as if nothing ordered its operations, so that the model assumes nothing from time. */
bool joint_read(Joint *joint, Encoder *encoder, const Rules *rules, const Subject *subject) {
    Retimed retimed = {0};
    Index processes = {0};
    bool room = ARRAY_RESERVE(joint->objects, subject->object_count);
    for (uint32_t object = 0; room && object < subject->object_count; object++) {
        Problem *problem = &joint->objects.items[joint->objects.count++];
        *problem = (Problem){0};
        room = retime(&retimed, &subject->objects[object], CONDITION_SEQUENTIAL) &&
               encode_object(encoder, rules, &retimed.object, FIDELITY_LITERAL, problem) == LINSWEEP_OK &&
               (!rules->model->prepare || rules->model->prepare(problem, false));
        for (size_t i = 0; room && i < problem->entries.count; i++) {
            const Entry *entry = &problem->entries.items[i];
            const Operation *operation = &subject->objects[object].operations[entry->origin];
            room = ARRAY_PUSH(joint->deeds, (Deed){index_add(&processes, operation->process), object,
                                                   operation->call, entry});
        }
    }
    room = room && !processes.failed;
    joint->process_count = (Word)processes.keys.count;
    if (room && joint->deeds.count)
        qsort(joint->deeds.items, joint->deeds.count, sizeof(Deed), by_process);
    retimed_free(&retimed);
    index_free(&processes);
    return room;
}

typedef struct {
    const Joint *joint;
    Projection projection;
    Problem *problem;
    Words states, pools; /* by object: where its part begins */
    Index halves, loose; /* number the actions that no process orders, so that equal ones form a class */
    Words loose_offsets;
} Builder;

static bool is_projected(const Builder *builder, Word object) {
    return builder->projection.object == NONE || builder->projection.object == object;
}

static bool place_objects(Builder *builder) {
    const Joint *joint = builder->joint;
    Problem *problem = builder->problem;
    bool room = words_fill(&problem->start, joint->process_count + 1, 0);
    for (Word i = 0; room && i < joint->objects.count; i++) {
        const Problem *object = &joint->objects.items[i];
        room = ARRAY_PUSH(builder->states, (Word)problem->start.count) &&
               ARRAY_PUSH(builder->pools, (Word)problem->pool.count);
        if (!room || !is_projected(builder, i))
            continue;
        room = words_append(&problem->start, object->start.items, object->start.count) &&
               words_append(&problem->pool, object->pool.items, object->pool.count);
        problem->kernels =
            object->kernels == &kernels_register ? &kernels_register_unindexed : object->kernels;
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
    Word offset = (Word)builder->problem->pool.count;
    Word operands = index_add(&builder->halves, pair_key(own.a, own.b));
    Word kind = index_add(&builder->halves, pair_key(own.f, own.traits));
    Word action = index_add(&builder->halves, pair_key(kind, operands));
    Word number = index_add(&builder->loose, pair_key(deed->object, action));
    if (number == builder->loose_offsets.count &&
        !(ARRAY_PUSH(builder->loose_offsets, offset) && put_instruction(builder, deed)))
        return false;
    Word substeps = own.traits & TRAIT_SUBSTEPS;
    Entry entry = {
        {after ? deed->process : 0, builder->loose_offsets.items[number], after, TRAIT_STRAGGLER | substeps},
        0,
        TIME_NEVER,
        substeps ? ENTRY_OPTIONAL : ENTRY_CRASHED,
        (uint32_t)(deed - builder->joint->deeds.items)};
    return ARRAY_PUSH(builder->problem->entries, entry);
}

static bool add_process(Builder *builder, const Deed *first, const Deed *end) {
    Problem *problem = builder->problem;
    bool ordered = builder->projection.process == NONE || builder->projection.process == first->process;
    Entry sequence = {{first->process, (Word)problem->pool.count, 0, TRAIT_SEQUENCE | TRAIT_SUBSTEPS},
                      0,
                      1,
                      ENTRY_LIVE,
                      (uint32_t)(first - builder->joint->deeds.items)};
    const Deed *before = first;
    Word after = 0;
    bool room = true;
    for (const Deed *deed = first; room && deed < end; deed++) {
        if (!is_projected(builder, deed->object))
            continue;
        if (ordered && is_live(deed)) {
            sequence.action.b++;
            room = put_instruction(builder, deed);
            continue;
        }
        for (; ordered && is_live(before) && before->call < deed->call; before++)
            after += is_projected(builder, before->object);
        room = add_straggler(builder, deed, after);
    }
    return room && (!sequence.action.b || ARRAY_PUSH(problem->entries, sequence));
}

bool joint_project(const Joint *joint, Projection projection, Problem *problem) {
    Builder builder = {.joint = joint, .projection = projection, .problem = problem};
    problem_clear(problem);
    problem->atomic = problem->finite = true;
    bool room = place_objects(&builder);
    const Deed *deeds = joint->deeds.items;
    for (size_t first = 0, end = 0; room && first < joint->deeds.count; first = end) {
        while (end < joint->deeds.count && deeds[end].process == deeds[first].process)
            end++;
        room = add_process(&builder, deeds + first, deeds + end);
    }
    room = room && !builder.halves.failed && !builder.loose.failed;
    ARRAY_FREE(builder.states);
    ARRAY_FREE(builder.pools);
    index_free(&builder.halves);
    index_free(&builder.loose);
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
}
