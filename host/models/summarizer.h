/* What a model tells host/follow, so that the start of an object's history need not be kept. There are two
 * summaries of that start, and docs/live.md has the argument for each:
 *
 *     the state that one valid order leaves   whatever is valid from there is valid   advance, resume
 *     fewer operations, which allow more      whatever fails after those is invalid   abridge
 *
 * A model that has `state_as_value` needs no summarizer. */
#ifndef MODELS_SUMMARIZER_H
#define MODELS_SUMMARIZER_H

#include "models/object_state.h"
#include "models/objects.h"

/* One step of a valid order. */
typedef struct {
    LiveOperation live;
    uint32_t substep; /* how many steps the operation took before this one */
    Value state;      /* what it leaves, if the model has no `advance` and it is a boundary */
    bool is_last;     /* of its operation */
    bool is_boundary; /* the order can be cut after it: no operation is between two substeps */
} TakenStep;

/* Start with the first two fields set and the rest zeroed. It keeps its memory from call to call. */
typedef struct {
    const Rules *rules;
    Values *values; /* the rules' table */
    bool no_memory;
    Words items;      /* for the model: holds anything */
    Index indexes[2]; /* the same */
} Summarizing;

/* How an object is brought to a state: by starting there, or by operations that come before all others. */
typedef struct {
    Value initial; /* in place of --initial, which it holds at first */
    LiveOperations *operations;
} Resumption;

/* Operations come in order of call. All are well formed, except perhaps those that are open. */
struct Summarizer {
    /* ---- The state. A model that has none sets none of these. ---- */
    /* Optional: fills an empty state from --initial. */
    void (*begin)(Summarizing *work, ObjectState *state);
    /* Takes the steps, which the model is known to accept, and which end at a boundary. */
    void (*advance)(Summarizing *work, ObjectState *state, const TakenStep *steps, size_t count);
    /* In place of `advance`: a state of the object's problem, which was encoded with FIDELITY_LITERAL, as the
     * value of the cell named nil. VALUE_ABSENT without memory. */
    Value (*read_state)(Summarizing *work, const Problem *problem, const Object *object, const Word *state);
    /* Says how to reach the state. It may leave out what none of the `next` operations can see. */
    void (*resume)(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                   Resumption *resumption);

    /* ---- Fewer operations ---- */
    /* Drops or rewrites operations that were called before the event `cut`. However the history goes on, it
     * must stay valid if it was. An open operation is to be taken as crashed. Returns `cut`, or an earlier
     * event from which on it changed nothing. */
    uint64_t (*abridge)(Summarizing *work, LiveOperations *operations, uint64_t cut);

    /* Optional, for a history that will not go on and is about to be abridged: a quicker way to drop
     * operations that were called before the cut and that no later one could see. */
    void (*drop_unseen)(Summarizing *work, LiveOperations *operations, uint64_t cut);

    /* Optional, for an open operation whose completion may name another value. Lists crashed operations such
     * that, whatever it names, one of them does as much for the `operations`. */
    void (*list_substitutes)(Summarizing *work, const LiveOperations *operations, const LiveOperation *open,
                             LiveOperations *substitutes);
};

void summarizing_free(Summarizing *work);

/* These note in `work` if memory runs out. */
Value summary_checked(Summarizing *work, Value made);
Value summary_of_items(Summarizing *work, ValueKind kind); /* a collection of `work->items` */
void summary_add_item(Summarizing *work, Value item);
StateCell *summary_cell(Summarizing *work, ObjectState *state, Value name); /* NULL without memory */

/* Adds an operation that succeeded with this value, and comes before all but those added earlier. `function`
 * is an index among the model's. Returns it, or NULL without memory. */
LiveOperation *resume_with(Summarizing *work, Resumption *resumption, uint32_t function, Value value);

/* Adds a crashed operation that is otherwise the open one, unless one with this value is there already. */
void add_substitute(Summarizing *work, LiveOperations *substitutes, const LiveOperation *open,
                    uint32_t function, Value value);

static inline uint32_t function_index(const Summarizing *work, const LiveOperation *live) {
    return rules_function(work->rules, live->operation.f);
}

/* For a well-formed operation. */
static inline Value live_value(const Summarizing *work, const LiveOperation *live) {
    return value_used_by(function_of(work->rules, &live->operation), &live->operation);
}

/* ---- For transactions, whose micro-ops are [f key value], and whose --initial is a map ---- */

void begin_from_map(Summarizing *work, ObjectState *state);
void resume_from_map(Summarizing *work, const ObjectState *state, const LiveOperations *next,
                     Resumption *resumption);
void drop_other_keys(Summarizing *work, LiveOperations *operations, uint64_t cut);
/* Gives the transaction the micro-ops in `work->items`. False if there are none. */
bool rewrite_micro_ops(Summarizing *work, LiveOperation *live);

#endif
