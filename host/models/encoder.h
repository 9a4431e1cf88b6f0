/* Turning an object into a problem, and what the models' encoders share. */
#ifndef MODELS_ENCODER_H
#define MODELS_ENCODER_H

#include "models/objects.h"

typedef enum {
    FIDELITY_PRUNED,  /* leave out what nothing could observe */
    FIDELITY_WHOLE,   /* leave out only what constrains nothing */
    FIDELITY_LITERAL, /* one entry for every operation that could be in a witness */
} Fidelity;

/* A zeroed encoder is ready, and keeps its memory from one object to the next. */
struct Encoder {
    const Rules *rules;
    const Values *values;
    const Object *object;
    Fidelity fidelity;
    Problem *problem;

    Fault fault;
    bool no_memory;
    uint32_t changed_writes;  /* :ok completions that name another value than their invocation wrote */
    bool depends_on_nil_read; /* it has a read of nil on which the two values of --nil-reads might disagree */

    Index ids, other_ids;
    Words seen; /* by id: one more than the last time that a completion showed it, or 0 */
    Words scratch;
    Words arrays[3]; /* for a model to use as it likes */
};

/* LINSWEEP_BAD_INPUT leaves the reason in the encoder's fault. */
linsweep_status encode_object(Encoder *encoder, const Rules *rules, const Object *object, Fidelity fidelity,
                              Problem *problem);
void encoder_free(Encoder *encoder);

/* ---- For the models ---- */

/* An operation that did not fail. */
typedef struct {
    const Operation *operation;
    uint32_t index, function;
    bool crashed;
    Value value; /* the completion's, unless it crashed */
} Visit;

/* Moves a zeroed visit to the first such operation, or on to the next. False at the end, or after a fault. */
bool encoder_next(Encoder *encoder, Visit *visit);
void encoder_unknown_function(Encoder *encoder, const Operation *operation);
/* `expected` completes "the value of :f must be". */
void encoder_bad_value(Encoder *encoder, const Operation *operation, bool of_invocation,
                       const char *expected);

void encoder_note_write(Encoder *encoder, Visit visit); /* counts it if its completion changed its value */
void encoder_add(Encoder *encoder, Visit visit, Action action);
/* Adds a crashed operation that can matter only before a time, which is 0 if it never can. */
void encoder_add_until(Encoder *encoder, Visit visit, Action action, Time until);
Word encoder_put(Encoder *encoder, Word word);      /* into the pool; returns its offset */
void encoder_start(Encoder *encoder, size_t words); /* makes the first state, all zero */
void encoder_see(Encoder *encoder, uint32_t id, Visit visit);
Time encoder_seen_until(const Encoder *encoder, uint32_t id);
void encoder_name_ids(Encoder *encoder); /* makes the problem's names the values that `ids` numbers */

static inline bool encoder_works(const Encoder *encoder) {
    return !encoder->fault.message.length && !encoder->no_memory && !encoder->ids.failed &&
           !encoder->other_ids.failed;
}

static inline bool is_kind(const Encoder *encoder, Value value, ValueKind kind) {
    return value_kind(encoder->values, value) == kind;
}

/* The most items that any order can hold, given what an action adds at its call, or must have removed by its
 * return as a negative number. NONE without memory. */
Word most_held(const Problem *problem, int64_t (*change)(const Problem *, Action));

#endif
