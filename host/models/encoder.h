/* Turning an object into a problem: the driver, and the tools that every model's `encode` uses.
 *
 * An encoder usually makes two passes. The first numbers the values, and notes when each is last seen in a
 * result. The second adds an action for each operation. */
#ifndef MODELS_ENCODER_H
#define MODELS_ENCODER_H

#include "models/objects.h"

/* How much of an object an encoding may leave out. */
typedef enum {
    FIDELITY_PRUNED,  /* also what nothing could observe; for the search */
    FIDELITY_WHOLE,   /* only what constrains nothing; for the search with that rule off */
    FIDELITY_LITERAL, /* nothing that could be in a witness; for replaying one, and describing its states */
} Fidelity;

/* Start with a zeroed struct. It keeps its memory from one object to the next. */
struct Encoder {
    const Rules *rules;
    const Values *values;
    const Object *object;
    Fidelity fidelity;
    Problem *problem;

    Fault fault;
    bool no_memory;
    ModelWarnings warnings;
    bool depends_on_nil_read; /* the two values of --nil-reads might give different verdicts */

    /* For the model. The indexes are empty at the start of each object; the arrays hold anything. */
    Index ids, other_ids;
    Words scratch, arrays[3];
    Words seen; /* see encoder_see */
};

/* LINSWEEP_BAD_INPUT leaves the reason in the encoder's fault. */
linsweep_status encode_object(Encoder *encoder, const Rules *rules, const Object *object, Fidelity fidelity,
                              Problem *problem);
void encoder_free(Encoder *encoder);

/* ---- Going through the operations ---- */

/* An operation that did not fail. */
typedef struct {
    const Operation *operation;
    uint32_t index;    /* in the object */
    uint32_t function; /* an index among the model's */
    bool crashed;
    Value value; /* as value_used */
} Visit;

/* Moves a zeroed visit to the first such operation, or on to the next. False at the end, or after a fault. */
bool encoder_next(Encoder *encoder, Visit *visit);

/* False after a fault, or once memory has run out. */
static inline bool encoder_works(const Encoder *encoder) {
    return !encoder->fault.message.length && !encoder->no_memory && !encoder->ids.failed &&
           !encoder->other_ids.failed;
}

static inline bool is_kind(const Encoder *encoder, Value value, ValueKind kind) {
    return value_kind(encoder->values, value) == kind;
}

/* ---- Faults, which make the history an error ---- */

void encoder_unknown_function(Encoder *encoder, const Operation *operation);
/* `expected` completes "the value of :f must be". The completion is blamed, unless `of_invocation`. */
void encoder_bad_value(Encoder *encoder, const Operation *operation, bool of_invocation,
                       const char *expected);
/* For an operation with both an argument and a result: a fault if the history recorded only one value. */
void encoder_require_input(Encoder *encoder, Visit visit);

/* Counts a write whose completion changed its value, for a warning. */
void encoder_note_write(Encoder *encoder, Visit visit);

/* ---- Filling the problem ---- */

void encoder_start(Encoder *encoder, size_t words); /* makes the first state, all zero */
Word encoder_put(Encoder *encoder, Word word);      /* appends to the pool, and returns the offset */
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
