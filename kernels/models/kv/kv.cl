/* kv: a string, held as its place in a trie of the strings that are read, or as KV_UNREADABLE. */
#include "operands.h"

static inline Word follow_edge(global const Word *edges, Word count, Word from) {
    Word low = 0, high = count;
    while (low < high) {
        Word middle = low + (high - low) / 2;
        if (edges[2 * middle] == from)
            return edges[2 * middle + 1];
        if (edges[2 * middle] < from)
            low = middle + 1;
        else
            high = middle;
    }
    return KV_UNREADABLE;
}

static inline Word byte_at(global const Word *bytes, Word index) {
    return bytes[index / 2] >> index % 2 * KV_BYTE_BITS & KV_BYTE_MASK;
}

static inline Word follow_bytes(Step step) {
    global const Word *pool = step.pool, *forks = pool + KV_FORKS;
    Word state = step.state[0] == KV_NIL ? KV_EMPTY : step.state[0];
    for (Word i = 0; i < step.action.b && state != KV_UNREADABLE; i++) {
        Word c = byte_at(pool + step.action.a, i);
        state = byte_at(pool + KV_NEXT_BYTES, state) == c
                    ? state + 1
                    : follow_edge(pool + forks[c], (forks[c + 1] - forks[c]) / 2, state);
    }
    return state;
}

static inline Word string_after(Step step) {
    if (step.action.f == KV_PUT)
        return step.action.a;
    if (step.action.f == KV_CAS)
        return step.action.b;
    if (step.action.f == KV_APPEND)
        return follow_edge(step.pool + step.action.a, step.action.b, step.state[0]);
    return follow_bytes(step);
}

static inline StepResult model_step(Step step) {
    if (step.action.f == KV_GET)
        return done_if(step.state[0] == step.action.a);
    if (step.action.f == KV_AVOID)
        return done_if(step.state[0] != step.action.a);
    if (step.action.f == KV_CAS && step.state[0] != step.action.a)
        return STEP_REFUSED;
    step.state[0] = string_after(step);
    return STEP_DONE;
}

/* An unreadable string is of use to a failed cas, even one that is called much later. Otherwise only a put can
 * follow it to any purpose, and that hides whatever led there. */
#define MODEL_SERVES(step, other) ((step).pool[KV_HAS_FAILED_CAS] || string_after(step) != KV_UNREADABLE)
