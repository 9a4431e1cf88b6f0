/* Turning an object into a problem: the driver, and the tools that every model's `encode` uses.
 *
 * An encoder usually makes two passes. The first numbers the values, and notes when each is last seen in a
 * result. The second adds an action for each operation. */
#ifndef MODELS_ENCODER_H
#define MODELS_ENCODER_H

#include "models/objects.h"

#include <stdatomic.h>

/* How much of an object an encoding may leave out. */
typedef enum {
    FIDELITY_PRUNED,  /* also what nothing could observe; for the search */
    FIDELITY_WHOLE,   /* only what constrains nothing; for the search with that rule off */
    FIDELITY_LITERAL, /* nothing that could be in a witness; for replaying one, and describing its states */
} Fidelity;

/* What the encoding of one object may use. Zero is no limit. */
typedef struct {
    uint64_t bytes; /* for the encoder's tables, and the problem with the copies that a search makes of it */
    double seconds;
    const atomic_bool *stop; /* once it is set, there is no time left */
} EncodingBudget;

/* For steps that call out of the library, which can be slow and can fail. A step that has no answer counts as
 * refused, after which no search can prove a problem invalid. */
typedef struct {
    double deadline;          /* by clock_seconds, after which nothing more is asked; 0 is none */
    const atomic_bool *stop;  /* the same, once it is set; may be NULL */
    bool forgives_failure;    /* a step that fails only lacks an answer */
    atomic_bool lacks_answer; /* some step did */
} StepLimits;

/* Start with a zeroed struct. It keeps its memory from one object to the next. */
struct Encoder {
    const Rules *rules;
    const Values *values;
    const Object *object;
    Fidelity fidelity;
    Problem *problem;

    bool may_look_ahead; /* the caller's to set: a pruned step may refuse what a later result rules out */

    /* The caller's to set: as under FIDELITY_LITERAL, states can be described and every operation that could
     * change them is kept. Only for a model with `state_as_value`. */
    bool keeps_states;
    bool is_thorough;       /* the caller's to set: the object is hard, so its encoding may take longer */
    StepLimits step_limits; /* the caller's to set, for as long as it searches the problems */

    EncodingBudget budget; /* the caller's to set */
    uint64_t steps;        /* since the budget was last checked */
    double began;          /* when it was first checked, or 0: a short encoding never reads the clock */
    bool out_of_time;

    Fault fault;
    bool no_memory;
    ModelWarnings warnings;
    bool depends_on_nil_read; /* the two values of --nil-reads might give different verdicts */

    /* For the model. The indexes are empty at the start of each object; the arrays hold anything. */
    Index ids, other_ids;
    Words scratch, arrays[3];
    Words seen; /* see encoder_see */
};

/* LINSWEEP_BAD_INPUT leaves the reason in the encoder's fault. LINSWEEP_NO_MEMORY is for want of time if the
 * encoder is `out_of_time`. */
linsweep_status encode_object(Encoder *encoder, const Rules *rules, const Object *object, Fidelity fidelity,
                              Problem *problem);
double encoder_seconds(const Encoder *encoder); /* since it began its last object; 0 if that was short */
void encoder_free(Encoder *encoder);

/* ---- Going through the operations ---- */

/* An operation that did not fail. */
typedef struct {
    const Operation *operation;
    uint32_t index;    /* in the object */
    uint32_t function; /* an index among the model's */
    bool crashed;
    Value value; /* as value_used_by */
} Visit;

/* Moves a zeroed visit to the first such operation, or on to the next. False at the end, or after a fault. */
bool encoder_next(Encoder *encoder, Visit *visit);

/* False after a fault, or once memory or time has run out. */
static inline bool encoder_works(const Encoder *encoder) {
    return !encoder->fault.message.length && !encoder->no_memory && !encoder->out_of_time &&
           !encoder->ids.failed && !encoder->other_ids.failed;
}

/* ---- The budget ---- */

enum { STEPS_BETWEEN_CHECKS = 1 << 14 };

void encoder_check_budget(Encoder *encoder); /* only for encoder_spend */
uint64_t encoder_bytes_left(const Encoder *encoder);

/* Counts work, and returns encoder_works. A step is about as much as looking up one value. encoder_next
 * counts one for each operation, so a model need count only what it does beyond that, such as for each
 * item. */
static inline bool encoder_spend(Encoder *encoder, uint64_t steps) {
    encoder->steps += steps;
    if (encoder->steps >= STEPS_BETWEEN_CHECKS)
        encoder_check_budget(encoder);
    return encoder_works(encoder);
}

static inline bool is_kind(const Encoder *encoder, Value value, ValueKind kind) {
    return value_kind(encoder->values, value) == kind;
}

/* ---- Faults, which make the history an error ---- */

void encoder_unknown_function(Encoder *encoder, const Operation *operation);
/* `expected` completes "the value of :f must be". The completion is blamed, unless `of_invocation`. */
void encoder_bad_value(Encoder *encoder, const Operation *operation, bool of_invocation,
                       const char *expected);
void encoder_nil_added(Encoder *encoder, Visit visit); /* to a container, where nil means that it is empty */
/* For an operation with both an argument and a result: a fault if the history recorded only one value. */
void encoder_require_input(Encoder *encoder, Visit visit);

/* Counts a write whose completion changed its value, for a warning. */
void encoder_note_write(Encoder *encoder, Visit visit);

/* ---- Filling the problem ---- */

void encoder_start(Encoder *encoder, size_t words); /* makes the first state, all zero */
Word encoder_put(Encoder *encoder, Word word);      /* appends to the pool, and returns the offset */
/* Appends so many copies of a word to the pool, and returns the first. NULL if the encoder cannot go on. */
Word *encoder_put_many(Encoder *encoder, size_t count, Word word);
void encoder_add(Encoder *encoder, Visit visit, Action action);
/* The same, but if the operation crashed it can matter only before `until`, which is 0 if it never can. */
void encoder_add_until(Encoder *encoder, Visit visit, Action action, Time until);

/* Notes that a result showed something, which the model numbers as it likes. encoder_seen_until is then one
 * more than the time of the last such result, or 0: the `until` of a crashed operation that could bring it
 * about. */
void encoder_see(Encoder *encoder, uint32_t id, Visit visit);
Time encoder_seen_until(const Encoder *encoder, uint32_t id);

/* For `describe`: makes the problem's names the values that `ids` numbers. */
void encoder_name_ids(Encoder *encoder);

/* The most items that a container can hold in any order. `change` is how many an action may add from its call
 * on, or as a negative number must have removed by its return. NONE without memory. */
Word most_held(const Problem *problem, int64_t (*change)(const Problem *, Action));

#endif
