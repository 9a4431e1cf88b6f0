/* Encoding for models whose whole state is one word, so that each operation is a transition: it needs the
 * state to be `a`, and leaves it as `b`. They all share one step, in kernels/models/register, and they alone
 * can use the column kernels, windows and pieces. */
#ifndef MODELS_TRANSITIONS_H
#define MODELS_TRANSITIONS_H

#include "models/encoder.h"

extern const KernelSet kernels_register, kernels_register_unindexed;

typedef struct {
    Word highest_state; /* that the first state or any entry names */
    Time last_nil_read; /* the call of the last TRANSITION_NIL_READ, or TIME_NEVER */
} TransitionSummary;

bool transition_footprint(const Problem *problem, Action action, Footprint *footprint);

/* Says that every action of the problem is a transition. */
static inline void declare_transitions(Problem *problem) {
    problem->finite = true;
    problem->kernels = &kernels_register;
    problem->joined_kernels = &kernels_register_unindexed;
    problem->footprint_of = transition_footprint;
}

/* Fills the first state and the entries. This runs for every operation of a bulk check, so it is inlined,
 * which lets `transition_of` be inlined into its loop. */
static inline __attribute__((always_inline)) TransitionSummary
encode_transitions(Encoder *encoder, Word start,
                   Transition (*transition_of)(const Rules *, const Operation *)) {
    Problem *problem = encoder->problem;
    const Object *object = encoder->object;
    TransitionSummary summary = {start, TIME_NEVER};
    encoder_start(encoder, 1);
    encoder->no_memory |= !ARRAY_RESERVE(problem->entries, object->count);
    if (encoder->no_memory)
        return summary;
    problem->start.items[0] = start;
    declare_transitions(problem);
    size_t count = 0;
    for (uint32_t i = 0; i < object->count; i++) {
        const Operation *operation = &object->operations[i];
        Transition transition = transition_of(encoder->rules, operation);
        encoder->warnings.changed_writes += transition.changes_write;
        bool reads_nil = transition.kind == TRANSITION_NIL_READ;
        if (reads_nil)
            summary.last_nil_read = operation->call;
        if (transition.kind == TRANSITION_TAKEN || (reads_nil && encoder->rules->exact_nil_reads)) {
            Action action = transition.action;
            bool crashed = operation->outcome == OUTCOME_INFO;
            problem->entries.items[count++] =
                (Entry){action, operation->call, crashed ? TIME_NEVER : operation->completion,
                        crashed ? ENTRY_CRASHED : ENTRY_LIVE, i};
            summary.highest_state =
                MAX(summary.highest_state, MAX(action.a == NONE ? 0 : action.a, action.b));
        } else if (transition.kind == TRANSITION_UNKNOWN_FUNCTION) {
            encoder_unknown_function(encoder, operation);
            break;
        } else if (transition.kind == TRANSITION_NOT_A_PAIR) {
            encoder_bad_value(encoder, operation, false, "[old new], such as [1 2]");
            break;
        }
    }
    problem->entries.count = count;
    return summary;
}

/* A model's `prepare`: gives each crashed transition the time after which it could no longer matter. */
bool expire_crashed_transitions(Problem *problem, bool may_prune);

#endif
