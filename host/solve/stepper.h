/* Takes single steps of a task's model, for the searches that run on the host. The steps go through the
 * replay kernel, so they involve none of the sweep, and work for a user's model too. Any other model's run
 * on the host, since the launches are many and tiny. */
#ifndef SOLVE_STEPPER_H
#define SOLVE_STEPPER_H

#include "device/session.h"
#include "models/encoder.h"
#include "solve/task.h"

/* Start with it zeroed. Nothing else may use the session's queues until it is freed. */
typedef struct {
    ARRAY(Problem) problems; /* by object; stepper_open encodes them with FIDELITY_LITERAL */
    Word progress_words;     /* the most of any problem */
    bool beyond_limit;       /* of any problem */
    Word capacity, count;    /* of trials in one launch */

    DeviceSession *session;
    Words input, pools; /* the kernel's input; by object, where its pool begins in that */
    Words space;        /* the trials, and then each one's state and progress */
    Word stride;        /* from one trial's state to the next */
    Replay record;
    Submission submission;
    Queue *queue;
} Stepper;

/* The model's encoder sees the objects as retime.h widens them for `encoded_as`. The stepper needs freeing
 * even if this fails. Its capacity is at least 1, and at most `most_trials`. */
linsweep_status stepper_open(Stepper *stepper, DeviceSession *session, Encoder *encoder, const Rules *rules,
                             const Task *task, Condition encoded_as, Word most_trials);
/* The same for problems that are encoded already. Its copies of them have no names. */
linsweep_status stepper_open_on(Stepper *stepper, DeviceSession *session, const Problem *problems,
                                size_t count, Word most_trials);
void stepper_free(Stepper *stepper);

/* Adds a trial, with copies of an object's state and an operation's progress. Setting `count` to 0 removes
 * them all. */
void stepper_add(Stepper *stepper, uint32_t object, Action action, Word choice, const Word *state,
                 const Word *progress);
/* Takes every trial's step, which leaves its result, and changes its copies. If a step of a user's model
 * faults, this fails with LINSWEEP_MODEL_FAILED, and `record.trials` is that trial's index. */
linsweep_status stepper_run(Stepper *stepper);

/* The bytes that a search on the host may use without asking. */
uint64_t stepper_allowance(DeviceSession *session);

/* Whether a call failed only for want of memory, or of time to compile the model. */
static inline bool ran_out(const DeviceSession *session, linsweep_status status) {
    return status == LINSWEEP_NO_MEMORY || (status == LINSWEEP_DEVICE_FAILED && session->out_of_time);
}

static inline const Trial *stepper_trial(const Stepper *stepper, size_t index) {
    return (const Trial *)stepper->space.items + index;
}

static inline size_t stepper_state_words(const Stepper *stepper, uint32_t object) {
    return stepper->problems.items[object].start.count;
}

#endif
