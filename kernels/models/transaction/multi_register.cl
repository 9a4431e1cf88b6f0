/* multi-register: transactions that are atomic over all keys. */
#include "pairs.h"

static inline StepResult model_step(Step step) {
    Transaction t = transaction_of(step.pool, step.action);
    return reads_match(step, t) ? commit(step, t) : STEP_REFUSED;
}

static inline bool covers_writes(Step step, Action other) {
    Transaction own = transaction_of(step.pool, step.action), theirs = transaction_of(step.pool, other);
    for (Word i = 0; i < theirs.write_count; i++)
        if (!writes_key(own, theirs.writes[2 * i]))
            return false;
    return true;
}

/* Whether the step overwrites a value that the other has yet to read, and that will not come back. */
static inline bool destroys_read(Step step, Action other) {
    Transaction own = transaction_of(step.pool, step.action), theirs = transaction_of(step.pool, other);
    for (Word i = 0; i < theirs.read_count; i++) {
        Word key = theirs.reads[2 * i], value = theirs.reads[2 * i + 1];
        if (value & VALUE_UNIQUE && step.state[key] == value && writes_key(own, key))
            return true;
    }
    return false;
}

#define MODEL_HIDES(step, other) covers_writes(step, other)
#define MODEL_DOOMS(step, other) destroys_read(step, other)
