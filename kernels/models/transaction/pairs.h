/* What multi-register and snapshot-isolation share: a word for each key, and a transaction reduced to the
 * reads that reach past its own writes, and its last write of each key. */
#include "operands.h"

typedef struct {
    global const Word *reads, *writes; /* (key, value) pairs */
    Word read_count, write_count;
} Transaction;

static inline Transaction transaction_of(global const Word *pool, Action action) {
    global const Word *words = pool + action.a;
    Transaction t = {words + TRANSACTION_PAIRS, words + TRANSACTION_PAIRS + 2 * words[TRANSACTION_READS],
                     words[TRANSACTION_READS], words[TRANSACTION_WRITES]};
    return t;
}

static inline bool reads_match(Step step, Transaction t) {
    for (Word i = 0; i < t.read_count; i++) {
        Word value = step.state[t.reads[2 * i]] & ~VALUE_LOCKED;
        if (value != t.reads[2 * i + 1] && value != VALUE_UNKNOWN)
            return false;
    }
    return step.action.f != TRANSACTION_IMPOSSIBLE;
}

static inline StepResult commit(Step step, Transaction t) {
    for (Word i = 0; i < t.write_count; i++)
        step.state[t.writes[2 * i]] = t.writes[2 * i + 1];
    return STEP_DONE;
}

static inline bool writes_key(Transaction t, Word key) {
    for (Word i = 0; i < t.write_count; i++)
        if (t.writes[2 * i] == key)
            return true;
    return false;
}
