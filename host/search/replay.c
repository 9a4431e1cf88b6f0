#include "search/replay.h"

#include "base/status.h"
#include "search/retime.h"
#include "search/witness.h"

enum { STEPS_PER_LAUNCH = 1 << 14 };

typedef struct {
    Engine *engine;
    const Rules *rules;
    const Subject *subject;
    Showing showing;
    Text *states; /* by step, from the first that is shown */

    /* Of the object in hand. */
    const uint64_t *steps; /* each an object and an index in the witness */
    size_t step_count;
    Problem problem;
    Words entry_of, input, space, results;
} Replayer;

static linsweep_status reject(const Replayer *replayer, const char *complaint) {
    return FAIL(
        replayer->engine->error, LINSWEEP_INTERNAL_ERROR,
        "the order found for a history does not hold: %s. This is a defect in linsweep or in the model",
        complaint);
}

static size_t index_in_witness(const Replayer *replayer, size_t step) {
    return (uint32_t)replayer->steps[step];
}

static WitnessStep step_at(const Replayer *replayer, size_t step) {
    return replayer->subject->witness.items[index_in_witness(replayer, step)];
}

/* The workspace is the state, and then each entry's progress. */
static linsweep_status write_buffers(Replayer *replayer, const Object *object) {
    const Problem *problem = &replayer->problem;
    Words *input = &replayer->input;
    Replay header = {WORDS_IN(Replay),
                     (Word)(WORDS_IN(Replay) + replayer->step_count * WORDS_IN(ReplayStep))};
    input->count = 0;
    if (!words_fill(&replayer->entry_of, object->count, NONE) ||
        !ARRAY_RESERVE(*input, header.pool + problem->pool.count) ||
        !words_fill(&replayer->space, problem->start.count + problem->entries.count * problem->progress_words,
                    0) ||
        !words_fill(&replayer->results, replayer->step_count, STEP_REFUSED))
        return FAIL_NO_MEMORY(replayer->engine->error);
    for (size_t i = 0; i < problem->start.count; i++)
        replayer->space.items[i] = problem->start.items[i];
    for (Word i = 0; i < problem->entries.count; i++)
        replayer->entry_of.items[problem->entries.items[i].origin] = i;
    words_append(input, &header, WORDS_IN(Replay));
    for (size_t i = 0; i < replayer->step_count; i++) {
        Word entry = replayer->entry_of.items[step_at(replayer, i).operation];
        if (entry == NONE)
            return reject(replayer, "it has an operation that cannot take effect");
        ReplayStep step = {problem->entries.items[entry].action, step_at(replayer, i).choice,
                           (Word)problem->start.count + entry * problem->progress_words};
        words_append(input, &step, WORDS_IN(ReplayStep));
    }
    words_append(input, problem->pool.items, problem->pool.count);
    const Words *buffers[BUFFER_COUNT] = {input, &replayer->space, &replayer->results};
    linsweep_status status = LINSWEEP_OK;
    for (Buffer i = 0; i < BUFFER_COUNT && status == LINSWEEP_OK; i++)
        status = queue_write(replayer->engine->queue, i, buffers[i]->items, buffers[i]->count,
                             replayer->engine->error);
    return status;
}

static bool is_shown(const Replayer *replayer, size_t step) {
    size_t index = index_in_witness(replayer, step);
    return index >= replayer->showing.from && index < replayer->showing.to;
}

/* A launch ends at each step whose state is shown. */
static linsweep_status run_steps(Replayer *replayer, Program program) {
    Engine *engine = replayer->engine;
    const Problem *problem = &replayer->problem;
    linsweep_status status = LINSWEEP_OK;
    for (size_t from = 0, to = 0; from < replayer->step_count && status == LINSWEEP_OK; from = to) {
        do
            to++;
        while (to < replayer->step_count && to - from < STEPS_PER_LAUNCH && !is_shown(replayer, to - 1));
        status = queue_launch(engine->queue, program, 1, (Word)from, (Word)to, engine->error);
        if (status == LINSWEEP_OK)
            status = queue_read(engine->queue, BUFFER_CONTROL, from, replayer->results.items + from,
                                to - from, engine->error);
        if (status == LINSWEEP_OK && replayer->results.items[to - 1] == STEP_REFUSED)
            return reject(replayer, "the model refuses one of its steps");
        if (status != LINSWEEP_OK || !is_shown(replayer, to - 1))
            continue;
        status = queue_read(engine->queue, BUFFER_SPACE, 0, replayer->space.items, problem->start.count,
                            engine->error);
        if (status == LINSWEEP_OK)
            replayer->rules->model->describe(
                problem, replayer->rules->values, replayer->space.items,
                &replayer->states[index_in_witness(replayer, to - 1) - replayer->showing.from]);
    }
    return status;
}

/* Every completed operation is done exactly once, and no other more than once. */
static linsweep_status check_results(Replayer *replayer) {
    const Problem *problem = &replayer->problem;
    Word *entry_of = replayer->entry_of.items;
    for (size_t i = 0; i < replayer->step_count; i++) {
        uint32_t operation = step_at(replayer, i).operation;
        if (entry_of[operation] == NONE)
            return reject(replayer, "it takes an operation twice");
        if (replayer->results.items[i] == STEP_DONE)
            entry_of[operation] = NONE;
        else if (problem->atomic &&
                 (i + 1 == replayer->step_count || step_at(replayer, i + 1).operation != operation))
            return reject(replayer, "it interrupts an atomic operation");
    }
    for (size_t i = 0; i < problem->entries.count; i++)
        if (problem->entries.items[i].kind == ENTRY_LIVE &&
            entry_of[problem->entries.items[i].origin] != NONE)
            return reject(replayer, "it leaves out an operation that completed");
    return LINSWEEP_OK;
}

static linsweep_status replay_object(Replayer *replayer, Encoder *encoder, const Object *object) {
    const Model *model = replayer->rules->model;
    Problem *problem = &replayer->problem;
    if (encode_object(encoder, replayer->rules, object, FIDELITY_LITERAL, problem) != LINSWEEP_OK ||
        (model->prepare && !model->prepare(problem, false)))
        return FAIL_NO_MEMORY(replayer->engine->error);
    Program program = {problem->kernels, KERNEL_REPLAY, false};
    linsweep_status status = engine_load(replayer->engine, program);
    if (status == LINSWEEP_OK)
        status = write_buffers(replayer, object);
    if (status == LINSWEEP_OK)
        status = run_steps(replayer, program);
    /* With no steps, nothing has yet waited for the writes. */
    if (!replayer->step_count && status == LINSWEEP_OK)
        status = queue_read(replayer->engine->queue, BUFFER_INPUT, 0, &(Word){0}, 1, replayer->engine->error);
    return status == LINSWEEP_OK ? check_results(replayer) : status;
}

static linsweep_status replay_objects(Replayer *replayer, Encoder *encoder, const Object *objects,
                                      uint64_t *steps) {
    const Subject *subject = replayer->subject;
    bool no_memory = false;
    const char *complaint = witness_disorder(subject, objects, replayer->rules->condition, &no_memory);
    if (complaint || no_memory)
        return complaint ? reject(replayer, complaint) : FAIL_NO_MEMORY(replayer->engine->error);
    for (uint32_t i = 0; i < subject->witness.count; i++)
        steps[i] = pair_key(subject->witness.items[i].object, i);
    if (subject->object_count > 1)
        sort_keys(steps, subject->witness.count);
    linsweep_status status = engine_refresh(replayer->engine);
    for (size_t object = 0, first = 0, end = 0; object < subject->object_count && status == LINSWEEP_OK;
         object++, first = end) {
        while (end < subject->witness.count && steps[end] >> 32 == object)
            end++;
        replayer->steps = steps + first;
        replayer->step_count = end - first;
        status = replay_object(replayer, encoder, &objects[object]);
    }
    return status;
}

linsweep_status replay_witness(Engine *engine, Encoder *encoder, const Rules *rules, const Subject *subject,
                               Showing showing) {
    showing.to = MIN(showing.to, subject->witness.count);
    size_t shown = showing.to - MIN(showing.from, showing.to);
    Replayer replayer = {.engine = engine,
                         .rules = rules,
                         .subject = subject,
                         .showing = showing,
                         .states = calloc(shown + 1, sizeof(Text))};
    Retimed *retimed = calloc(subject->object_count + 1, sizeof *retimed);
    Object *objects = calloc(subject->object_count + 1, sizeof *objects);
    uint64_t *steps = calloc(subject->witness.count + 1, sizeof *steps);
    bool room = replayer.states && retimed && objects && steps;
    for (uint32_t i = 0; room && i < subject->object_count; i++) {
        room = retime(&retimed[i], &subject->objects[i], rules->condition);
        objects[i] = retimed[i].object;
    }
    linsweep_status status =
        room ? replay_objects(&replayer, encoder, objects, steps) : FAIL_NO_MEMORY(engine->error);
    for (size_t i = 0; replayer.states && i < shown; i++) {
        text_append(showing.states, text_string(&replayer.states[i]), replayer.states[i].length + 1);
        text_free(&replayer.states[i]);
    }
    for (uint32_t i = 0; retimed && i < subject->object_count; i++)
        retimed_free(&retimed[i]);
    free(replayer.states);
    free(retimed);
    free(objects);
    free(steps);
    problem_free(&replayer.problem);
    ARRAY_FREE(replayer.entry_of);
    ARRAY_FREE(replayer.input);
    ARRAY_FREE(replayer.space);
    ARRAY_FREE(replayer.results);
    return status;
}
