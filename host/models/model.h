/* All that the host knows of a model, behind one interface. Each model has a folder beside this file, and a
 * line in registry.c. Its step, which alone defines what is correct, is in kernels/models.
 *
 *     encoding     operations into the words that the step takes, and states back into text   encoder.h
 *     explaining   what an operation reads and writes, and how to say what went wrong          explainer.h
 *     simulating   a correct object, for linsweep generate                                     simulation.h
 *     summarizing  what stands for the start of a history that is being followed               summarizer.h
 *
 * docs/extending.md adds a model from start to end. */
#ifndef MODELS_MODEL_H
#define MODELS_MODEL_H

#include "base/options.h"
#include "device/kernels.h"
#include "problem/problem.h"

typedef struct DependencyGraph DependencyGraph;
typedef struct Encoder Encoder;
typedef struct Explainer Explainer;
typedef struct Rules Rules;
typedef struct Simulator Simulator;
typedef struct Summarizer Summarizer;

/* The shape of an invocation's :value. `--keys auto` uses it to tell [key value] from a plain value. */
typedef enum {
    ARGUMENT_ANY,      /* any value, so a pair shows nothing */
    ARGUMENT_NONE,     /* nil, so a pair must have a key in it */
    ARGUMENT_PAIR,     /* [a b], as in a cas */
    ARGUMENT_MICRO_OPS /* a vector of vectors, as in a transaction */
} Argument;

/* One :f of a model. */
typedef struct {
    const char *name;
    Argument argument;
    bool reads_only;
    bool has_own_result; /* the completion's value is a result, and does not replace the invocation's */
    bool adds_items;     /* to a container. Nil is no item, so a completion that has nil replaces nothing */
    bool needs_no_value; /* it means the same whatever its value */
} Function;

enum { MOST_FUNCTIONS = 32, LONGEST_DESCRIPTION = 1024 };

/* A model that has `state_as_value` takes one operation besides its own, which stands for the start of a
 * history that a counterexample leaves out. Its input is a vector of states, and it leaves any one of them,
 * whatever the state was. Its output is not read. */
#define START_NAME "linsweep/start"
enum { FUNCTION_START = MOST_FUNCTIONS };

/* The meaning of one operation, in a model whose whole state is one word: see transitions.h. */
typedef struct {
    enum {
        TRANSITION_NONE, /* the operation constrains nothing */
        TRANSITION_TAKEN,
        TRANSITION_NIL_READ, /* taken under --nil-reads exact, and otherwise it matches any state */
        TRANSITION_UNKNOWN_FUNCTION,
        TRANSITION_NOT_A_PAIR
    } kind;
    Action action;
    bool changes_write; /* its completion names another written value than its invocation */
} Transition;

typedef struct Model {
    linsweep_model_info info;
    const Function *functions; /* ends with a NULL name */
    bool has_substeps;
    bool excuses_nil_reads; /* under --nil-reads any, a read of nil matches every value */
    bool takes_any_name;    /* its one function may go by any :f */
    bool takes_any_shape;   /* its encoder refuses no value, so nothing can be told from their shapes */
    uint32_t variant;       /* for an encoder that several models share */

    const KernelSet *kernels;
    const KernelSet *interval_kernels, *set_kernels; /* NULL without a specification for that condition */

    /* What --initial may be. All three may be NULL: then any value will do, and the encoder has the default.
     */
    bool (*can_start_as)(const Values *values, Value initial);
    const char *initial_shape;   /* the same in words, to follow "must be" */
    const char *default_initial; /* as EDN */

    const char *declared; /* optional: EDN that `encode` needs as a value, which it finds in the rules */
    const char *limit;    /* what a problem that is `beyond_limit` has passed, in words */
    /* Optional: whether an invocation's value, the pair of these two, can only be [key value]. */
    bool (*shows_key)(const Rules *rules, const Operation *operation, Value key, Value rest);

    /* Fills the encoder's problem from its object. */
    void (*encode)(Encoder *encoder);
    /* Optional: the rest of the encoding, which a monitor does not need, but the sweep and the replay do.
     * Only if `may_prune` may it drop operations that nothing could observe. False without memory. */
    bool (*prepare)(Problem *problem, bool may_prune);
    /* Optional, both or neither. They let the column kernels check a pack's rows without encoding each. */
    Transition (*transition)(const Rules *rules, const Operation *operation);
    Word (*first_state)(const Rules *rules);
    /* Optional: adds an object's edges to a graph (dependencies.h) in which its operations are the nodes from
     * `first` on. Unless it marks the graph as partial, the orders that keep the edges must be exactly those
     * that give each operation its result. False if an operation is malformed, which `encode` will then
     * report. */
    bool (*find_dependencies)(const Rules *rules, const Operation *operations, Word count, Word first,
                              DependencyGraph *graph);
    /* Appends a state of a problem that was encoded with FIDELITY_LITERAL; or nothing, if it would mean
     * nothing to a user. The text starts empty, and what follows its first LONGEST_DESCRIPTION bytes is never
     * shown. */
    void (*describe)(const Problem *problem, const Values *values, const Word *state, Text *text);
    /* Optional: the same state as a value, which FUNCTION_START reads back as that state in any other
     * encoding with this table of values. VALUE_ABSENT without memory. */
    Value (*state_as_value)(const Problem *problem, Values *values, const Word *state);
    /* Optional: the key of an operation that did not fail, in place of --keys. VALUE_ABSENT if it has none.
     */
    Value (*key_of)(const Rules *rules, const Operation *operation);
    /* Only for steps that can fail: whether one has. */
    linsweep_status (*status_of_steps)(const struct Model *model, linsweep_error *error);

    const Explainer *explainer;   /* if NULL, explanations know only which functions read */
    const Simulator *simulator;   /* if NULL, its histories cannot be generated */
    const Summarizer *summarizer; /* for --follow, which needs this or `state_as_value` */
} Model;

/* The built-in models. NULL past the last, or if none has the name. */
const Model *model_at(size_t index);
const Model *model_named(const char *name);

/* Reads a user's model from an OpenCL C file, or one of shipped.h by its name. */
linsweep_status model_read(const char *path, Model **model, linsweep_error *error);
void model_free(Model *model);

/* Makes a model of the caller's functions. It needs freeing even if this fails. */
linsweep_status callback_model_new(const linsweep_model *given, const Options *options, Model **made,
                                   linsweep_error *error);
void callback_model_forget_failure(Model *model); /* between runs */
void callback_model_free(Model *model);

/* A model with the options that decide what its operations mean. It holds values, so it belongs to one table
 * of them. */
struct Rules {
    const Model *model;
    Condition condition;
    Keys keys;
    bool exact_nil_reads, observe_failed_cas;
    const Values *values;
    Value initial;                   /* VALUE_ABSENT for the model's default */
    Value functions[MOST_FUNCTIONS]; /* the keyword of each of the model's functions */
    uint32_t function_count;
    Value declared; /* nil unless the model has any */
    Value start;    /* the keyword of FUNCTION_START; nil if the model does not take it */
};

/* Fails if the options do not suit the model. */
linsweep_status rules_make(const Model *model, const Options *options, Values *values, Rules *rules,
                           linsweep_error *error);

/* The index of an operation's :f among the model's functions, FUNCTION_START, or NONE. */
static inline uint32_t rules_function(const Rules *rules, Value f) {
    for (uint32_t i = 0; i < rules->function_count; i++)
        if (rules->functions[i] == f)
            return i;
    if (rules->start != VALUE_NIL && f == rules->start)
        return FUNCTION_START;
    return rules->model->takes_any_name ? 0 : NONE;
}

static inline const Function *function_at(const Model *model, uint32_t index) {
    static const Function start = {START_NAME, .has_own_result = true, .needs_no_value = true};
    return index == FUNCTION_START ? &start : &model->functions[index];
}

/* NULL if the model has no such function. */
static inline const Function *function_of(const Rules *rules, const Operation *operation) {
    uint32_t index = rules_function(rules, operation->f);
    return index == NONE ? NULL : function_at(rules->model, index);
}

static inline Value initial_or_nil(const Rules *rules) {
    return rules->initial == VALUE_ABSENT ? VALUE_NIL : rules->initial;
}

/* The value that a model goes by: the completion's if the operation succeeded, and else the invocation's. */
static inline Value value_used(const Operation *operation) {
    return operation->outcome == OUTCOME_OK ? operation->output : operation->input;
}

/* The same, for any model: it allows for the functions that add items. `function` may be NULL. */
static inline Value value_used_by(const Function *function, const Operation *operation) {
    return operation->output == VALUE_NIL && function && function->adds_items ? operation->input
                                                                              : value_used(operation);
}

static inline bool keeps_real_time(Condition condition) { return condition < CONDITION_QUIESCENT; }
static inline bool splits_by_object(Condition condition) { return condition < CONDITION_SEQUENTIAL; }

/* Whether an operation's substeps run back to back. */
static inline bool is_atomic(Condition condition) {
    return condition == CONDITION_LINEARIZABLE || !keeps_real_time(condition);
}

#endif
