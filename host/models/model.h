/* The host's side of a model: operations into words, and states into text. What the words mean is defined
 * once, in kernels/models. */
#ifndef MODELS_MODEL_H
#define MODELS_MODEL_H

#include "base/options.h"
#include "device/kernels.h"
#include "problem/problem.h"

typedef struct Encoder Encoder;
typedef struct Rules Rules;

/* What one operation comes to, in a model whose state is one word. */
typedef struct {
    enum {
        TRANSITION_NONE, /* it constrains nothing */
        TRANSITION_TAKEN,
        TRANSITION_NIL_READ, /* taken under --nil-reads exact, and otherwise it matches any state */
        TRANSITION_UNKNOWN_FUNCTION,
        TRANSITION_NOT_A_PAIR
    } kind;
    Action action;
    bool changes_write; /* its completion names another written value than its invocation */
} Transition;

/* How an invocation's value can show that it is [key value]. */
typedef enum {
    ARGUMENT_ANY,  /* it cannot */
    ARGUMENT_NONE, /* any pair does */
    ARGUMENT_PAIR,
    ARGUMENT_STEPS
} Argument;

typedef struct {
    const char *name;
    Argument argument;
    bool reads_only;
    bool has_own_result; /* the completion's value is a result, and does not replace the invocation's */
} Function;

enum { MOST_FUNCTIONS = 32 };

typedef struct Model {
    linsweep_model_info info;
    const Function *functions; /* ends with a NULL name */
    bool has_substeps;
    bool excuses_nil_reads; /* under --nil-reads any */
    const KernelSet *kernels, *interval_kernels,
        *set_kernels;          /* the last two where it has such a specification */
    uint32_t variant;          /* for an encoder that several models share */
    const char *initial_shape; /* what --initial must be, in words */
    bool (*can_start_as)(const Values *values, Value initial); /* NULL if anything will do */
    void (*encode)(Encoder *encoder);
    /* Optional: the part of encoding that only the sweep and the replay need. False without memory. */
    bool (*prepare)(Problem *problem, bool may_prune);
    /* Optional, both or neither: what lets the column kernels check its histories with no encoding. */
    Transition (*transition)(const Rules *rules, const Operation *operation);
    Word (*first_state)(const Rules *rules);
    void (*describe)(const Problem *problem, const Values *values, const Word *state, Text *text);
} Model;

const Model *model_named(const char *name); /* NULL if none is built in */

/* Reads a user's model from a file, whose #pragma lines say what the host needs. */
linsweep_status model_read(const char *path, Model **model, linsweep_error *error);
void model_free(Model *model);
const char *model_initial(const Model *model); /* a user's default for --initial, or NULL */

/* All that decides what a history's operations mean. It holds values, so it is made for one table of them. */
struct Rules {
    const Model *model;
    Condition condition;
    Keys keys;
    bool exact_nil_reads, observe_failed_cas;
    const Values *values;
    Value initial; /* VALUE_ABSENT for the model's own */
    Value functions[MOST_FUNCTIONS];
    uint32_t function_count;
};

/* Fails if the options do not suit the model. */
linsweep_status rules_make(const Model *model, const Options *options, Values *values, Rules *rules,
                           linsweep_error *error);

/* The index of an operation's :f among the model's functions, or NONE. */
static inline uint32_t rules_function(const Rules *rules, Value f) {
    for (uint32_t i = 0; i < rules->function_count; i++)
        if (rules->functions[i] == f)
            return i;
    return NONE;
}

static inline bool keeps_real_time(Condition condition) { return condition < CONDITION_QUIESCENT; }
static inline bool splits_by_object(Condition condition) { return condition < CONDITION_SEQUENTIAL; }
static inline bool is_atomic(Condition condition) {
    return condition == CONDITION_LINEARIZABLE || !keeps_real_time(condition);
}

#endif
