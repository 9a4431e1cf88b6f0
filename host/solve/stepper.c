#include "solve/stepper.h"

#include "base/status.h"
#include "solve/retime.h"

#include <assert.h>
#include <string.h>

enum { WORDS_PER_LAUNCH = 1 << 14 }; /* of states, unless one alone is larger */

static Problem *new_problem(Stepper *stepper) {
    Problem *problem = &stepper->problems.items[stepper->problems.count++];
    *problem = (Problem){0};
    return problem;
}

static bool encode_problem(Stepper *stepper, Encoder *encoder, const Rules *rules, const Object *object) {
    Problem *problem = new_problem(stepper);
    return encode_object(encoder, rules, object, FIDELITY_LITERAL, problem) == LINSWEEP_OK &&
           (!rules->model->prepare || rules->model->prepare(problem, false));
}

static bool add_to_input(Stepper *stepper, const Problem *problem) {
    assert(problem->kernels == stepper->problems.items->kernels);
    stepper->progress_words = MAX(stepper->progress_words, problem->progress_words);
    stepper->stride = MAX(stepper->stride, (Word)problem->start.count);
    stepper->beyond_limit |= problem->beyond_limit;
    return ARRAY_PUSH(stepper->pools, (Word)stepper->input.count) &&
           words_append(&stepper->input, problem->pool.items, problem->pool.count);
}

/* Once it has its problems. */
static linsweep_status prepare_launches(Stepper *stepper, DeviceSession *session, Word most_trials) {
    assert(stepper->problems.count > 0);
    stepper->session = session;
    bool ok = words_fill(&stepper->input, INPUT_HEADER_WORDS, 0);
    for (size_t i = 0; ok && i < stepper->problems.count; i++)
        ok = add_to_input(stepper, &stepper->problems.items[i]);
    stepper->stride += stepper->progress_words;
    stepper->capacity = MIN(most_trials, 1 + WORDS_PER_LAUNCH / (stepper->stride + 1));
    if (!ok ||
        !words_fill(&stepper->space, (size_t)stepper->capacity * (WORDS_IN(Trial) + stepper->stride), 0))
        return FAIL_NO_MEMORY(session->error);
    Program program = {stepper->problems.items->kernels, PROGRAM_REPLAY, false};
    linsweep_status status = runs_on_host(program.set)
                                 ? session_host_queue(session, &stepper->queue)
                                 : session_serial_queue(session, program, &stepper->queue);
    if (status != LINSWEEP_OK)
        return status;
    stepper->submission = (Submission){program,
                                       stepper->input.items,
                                       stepper->input.count,
                                       stepper->space.count,
                                       {&stepper->record, 1, WORDS_IN(Replay)},
                                       0};
    submission_begin(stepper->queue, &stepper->submission);
    return queue_wait(stepper->queue, session->error);
}

linsweep_status stepper_open(Stepper *stepper, DeviceSession *session, Encoder *encoder, const Rules *rules,
                             const Task *task, Condition encoded_as, Word most_trials) {
    Retimed retimed = {0};
    bool ok = ARRAY_RESERVE(stepper->problems, task->object_count);
    for (uint32_t i = 0; ok && i < task->object_count; i++)
        ok = retime(&retimed, &task->objects[i], encoded_as) &&
             encode_problem(stepper, encoder, rules, &retimed.object);
    retimed_free(&retimed);
    return ok ? prepare_launches(stepper, session, most_trials) : FAIL_NO_MEMORY(session->error);
}

linsweep_status stepper_open_on(Stepper *stepper, DeviceSession *session, const Problem *problems,
                                size_t count, Word most_trials) {
    bool ok = ARRAY_RESERVE(stepper->problems, count);
    for (size_t i = 0; ok && i < count; i++)
        ok = problem_copy(new_problem(stepper), &problems[i]);
    return ok ? prepare_launches(stepper, session, most_trials) : FAIL_NO_MEMORY(session->error);
}

void stepper_free(Stepper *stepper) {
    for (size_t i = 0; i < stepper->problems.count; i++)
        problem_free(&stepper->problems.items[i]);
    ARRAY_FREE(stepper->problems);
    ARRAY_FREE(stepper->input);
    ARRAY_FREE(stepper->pools);
    ARRAY_FREE(stepper->space);
}

static Word state_offset(const Stepper *stepper, Word trial) {
    return stepper->capacity * WORDS_IN(Trial) + trial * stepper->stride;
}

void stepper_add(Stepper *stepper, uint32_t object, Action action, Word choice, const Word *state,
                 const Word *progress) {
    assert(stepper->count < stepper->capacity);
    Word *space = stepper->space.items, offset = state_offset(stepper, stepper->count);
    Word state_words = (Word)stepper_state_words(stepper, object);
    ((Trial *)space)[stepper->count++] = (Trial){
        action, choice, offset, offset + state_words, stepper->pools.items[object], STEP_REFUSED, 0, false};
    memcpy(space + offset, state, state_words * sizeof(Word));
    memcpy(space + offset + state_words, progress, stepper->progress_words * sizeof(Word));
}

linsweep_status stepper_run(Stepper *stepper) {
    size_t words = state_offset(stepper, stepper->count);
    linsweep_error *error = stepper->session->error;
    stepper->record = (Replay){.trials = stepper->count};
    queue_write(stepper->queue, BUFFER_SPACE, 0, stepper->space.items, words);
    linsweep_status status = submission_run(stepper->queue, &stepper->submission, 1, 1, error);
    if (status != LINSWEEP_OK)
        return status;
    queue_read(stepper->queue, BUFFER_SPACE, 0, stepper->space.items, words);
    status = queue_wait(stepper->queue, error);
    if (status == LINSWEEP_OK)
        status = session_check_fault(stepper->session, &stepper->record.fault, TIME_NEVER);
    return status == LINSWEEP_OK ? session_check_stop(stepper->session) : status;
}

uint64_t stepper_allowance(DeviceSession *session) {
    Resources *resources = session->resources;
    return memory_allowance(&resources->memory, device_traits(device_host()), resources_threads(resources));
}
