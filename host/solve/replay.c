/* The host checks that the witness keeps the order that the condition asks for. Then, for each object, the
 * replay kernel takes its steps through the model, and the host checks that the model accepted each and that
 * every completed operation was done exactly once. */
#include "solve/replay.h"

#include "base/status.h"
#include "solve/precedence.h"
#include "solve/retime.h"

#include <assert.h>

enum { STEPS_PER_LAUNCH = 1 << 14 };

typedef struct {
    DeviceSession *session;
    const Rules *rules;
    const Task *task;
    ShownSteps shown_steps;
    Text *states; /* by step, from the first that is shown */

    /* Of the object that is being replayed. */
    const uint64_t *steps; /* each a pair_key of the object and an index in the witness */
    size_t step_count;
    Problem problem;
    Words entry_of;     /* by operation: its entry, or NONE */
    Words input, space; /* the kernel's buffers */
    Replay record;
    Submission submission;
    Queue *queue;
} Replayer;

static linsweep_status reject(const Replayer *replayer, const char *violation) {
    return FAIL(
        replayer->session->error, LINSWEEP_INTERNAL_ERROR,
        "the order found for a history does not hold: %s. This is a defect in linsweep or in the model",
        violation);
}

static size_t index_in_witness(const Replayer *replayer, size_t step) {
    assert(step < replayer->step_count);
    return (uint32_t)replayer->steps[step];
}

static WitnessStep step_at(const Replayer *replayer, size_t step) {
    return replayer->task->witness.items[index_in_witness(replayer, step)];
}

/* The workspace is the state, each entry's progress, and then each step's result. */
static linsweep_status write_buffers(Replayer *replayer, const Object *object, Program program) {
    const Problem *problem = &replayer->problem;
    Words *input = &replayer->input;
    Replay *record = &replayer->record;
    *record =
        (Replay){.steps = INPUT_HEADER_WORDS,
                 .pool = (Word)(INPUT_HEADER_WORDS + replayer->step_count * WORDS_IN(ReplayStep)),
                 .results = (Word)(problem->start.count + problem->entries.count * problem->progress_words)};
    _Static_assert(STEP_REFUSED == 0, "the results start as refusals");
    if (!words_fill(&replayer->entry_of, object->count, NONE) || !words_fill(input, INPUT_HEADER_WORDS, 0) ||
        !ARRAY_RESERVE(*input, record->pool + problem->pool.count) ||
        !words_fill(&replayer->space, record->results + replayer->step_count, 0))
        return FAIL_NO_MEMORY(replayer->session->error);
    for (size_t i = 0; i < problem->start.count; i++)
        replayer->space.items[i] = problem->start.items[i];
    for (Word i = 0; i < problem->entries.count; i++)
        replayer->entry_of.items[problem->entries.items[i].origin] = i;
    for (size_t i = 0; i < replayer->step_count; i++) {
        Word entry = replayer->entry_of.items[step_at(replayer, i).operation];
        if (entry == NONE)
            return reject(replayer, "it has an operation that cannot take effect");
        ReplayStep step = {problem->entries.items[entry].action, step_at(replayer, i).choice,
                           (Word)problem->start.count + entry * problem->progress_words};
        words_append(input, &step, WORDS_IN(ReplayStep));
    }
    words_append(input, problem->pool.items, problem->pool.count);
    replayer->submission = (Submission){
        program, input->items, input->count, replayer->space.count, {record, 1, WORDS_IN(Replay)}, 0};
    submission_begin(replayer->queue, &replayer->submission);
    queue_write(replayer->queue, BUFFER_SPACE, 0, replayer->space.items, replayer->space.count);
    return queue_wait(replayer->queue, replayer->session->error);
}

static Word result_of(const Replayer *replayer, size_t step) {
    return replayer->space.items[replayer->record.results + step];
}

static bool is_shown(const Replayer *replayer, size_t step) {
    size_t index = index_in_witness(replayer, step);
    return index >= replayer->shown_steps.from && index < replayer->shown_steps.to;
}

/* A launch ends at each step whose state is shown. */
static linsweep_status run_steps(Replayer *replayer) {
    DeviceSession *session = replayer->session;
    const Problem *problem = &replayer->problem;
    Word *space = replayer->space.items, results = replayer->record.results;
    for (size_t from = 0, to = 0; from < replayer->step_count; from = to) {
        do
            to++;
        while (to < replayer->step_count && to - from < STEPS_PER_LAUNCH && !is_shown(replayer, to - 1));
        replayer->record.from = (Word)from;
        replayer->record.to = (Word)to;
        linsweep_status status = submission_run(replayer->queue, &replayer->submission, 1, 1, session->error);
        if (status != LINSWEEP_OK)
            return status;
        queue_read(replayer->queue, BUFFER_SPACE, results + from, space + results + from, to - from);
        queue_read(replayer->queue, BUFFER_SPACE, 0, space,
                   is_shown(replayer, to - 1) ? problem->start.count : 0);
        if ((status = queue_wait(replayer->queue, session->error)) != LINSWEEP_OK ||
            (status = session_check_fault(session, &replayer->record.fault, TIME_NEVER)) != LINSWEEP_OK)
            return status;
        if (result_of(replayer, to - 1) == STEP_REFUSED)
            return reject(replayer, "the model refuses one of its steps");
        StateVisitor visitor = replayer->shown_steps.visitor;
        if (is_shown(replayer, to - 1) && visitor.visit)
            visitor.visit(visitor.context, problem, space);
        else if (is_shown(replayer, to - 1))
            replayer->rules->model->describe(
                problem, replayer->rules->values, space,
                &replayer->states[index_in_witness(replayer, to - 1) - replayer->shown_steps.from]);
    }
    return LINSWEEP_OK;
}

/* Every completed operation is done exactly once, and no other more than once. */
static linsweep_status check_results(Replayer *replayer) {
    const Problem *problem = &replayer->problem;
    Word *entry_of = replayer->entry_of.items;
    for (size_t i = 0; i < replayer->step_count; i++) {
        uint32_t operation = step_at(replayer, i).operation;
        if (entry_of[operation] == NONE)
            return reject(replayer, "it takes an operation twice");
        if (result_of(replayer, i) == STEP_DONE)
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
        return FAIL_NO_MEMORY(replayer->session->error);
    Program program = {problem->kernels, PROGRAM_REPLAY, false};
    linsweep_status status = session_serial_queue(replayer->session, program, &replayer->queue);
    if (status == LINSWEEP_OK)
        status = write_buffers(replayer, object, program);
    if (status == LINSWEEP_OK)
        status = run_steps(replayer);
    return status == LINSWEEP_OK ? check_results(replayer) : status;
}

static linsweep_status replay_objects(Replayer *replayer, Encoder *encoder, const Object *objects,
                                      uint64_t *steps) {
    const Task *task = replayer->task;
    bool no_memory = false;
    const char *violation = witness_order_violation(task, replayer->rules->condition, &no_memory);
    if (violation || no_memory)
        return violation ? reject(replayer, violation) : FAIL_NO_MEMORY(replayer->session->error);
    for (uint32_t i = 0; i < task->witness.count; i++)
        steps[i] = pair_key(task->witness.items[i].object, i);
    if (task->object_count > 1)
        sort_keys(steps, task->witness.count);
    linsweep_status status = session_check_stop(replayer->session);
    for (size_t object = 0, first = 0, end = 0; object < task->object_count && status == LINSWEEP_OK;
         object++, first = end) {
        while (end < task->witness.count && steps[end] >> 32 == object)
            end++;
        replayer->steps = steps + first;
        replayer->step_count = end - first;
        status = replay_object(replayer, encoder, &objects[object]);
    }
    return status;
}

linsweep_status replay_witness(DeviceSession *session, Encoder *encoder, const Rules *rules, const Task *task,
                               ShownSteps shown_steps) {
    shown_steps.to = MIN(shown_steps.to, task->witness.count);
    size_t shown = shown_steps.to - MIN(shown_steps.from, shown_steps.to);
    Replayer replayer = {.session = session,
                         .rules = rules,
                         .task = task,
                         .shown_steps = shown_steps,
                         .states = calloc(shown + 1, sizeof(Text))};
    Retimed *retimed = calloc(task->object_count + 1, sizeof *retimed);
    Object *objects = calloc(task->object_count + 1, sizeof *objects);
    uint64_t *steps = calloc(task->witness.count + 1, sizeof *steps);
    bool ok = replayer.states && retimed && objects && steps;
    for (uint32_t i = 0; ok && i < task->object_count; i++) {
        ok = retime(&retimed[i], &task->objects[i], rules->condition);
        objects[i] = retimed[i].object;
    }
    linsweep_status status =
        ok ? replay_objects(&replayer, encoder, objects, steps) : FAIL_NO_MEMORY(session->error);
    for (size_t i = 0; replayer.states && shown_steps.states && i < shown; i++) {
        text_append(shown_steps.states, text_string(&replayer.states[i]), replayer.states[i].length + 1);
        text_free(&replayer.states[i]);
    }
    for (uint32_t i = 0; retimed && i < task->object_count; i++)
        retimed_free(&retimed[i]);
    free(replayer.states);
    free(retimed);
    free(objects);
    free(steps);
    problem_free(&replayer.problem);
    ARRAY_FREE(replayer.entry_of);
    ARRAY_FREE(replayer.input);
    ARRAY_FREE(replayer.space);
    return status;
}
