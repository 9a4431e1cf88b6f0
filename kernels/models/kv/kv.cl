/* kv: a string, held as its node in a trie of the strings that are read, or as KV_UNREADABLE. */
#include "operands.h"

static inline Word string_after(Step step) {
    if (step.action.f == KV_PUT)
        return step.action.a;
    global const Word *edges = step.pool + step.action.a;
    Word low = 0, high = step.action.b;
    while (low < high) {
        Word middle = low + (high - low) / 2;
        if (edges[2 * middle] == step.state[0])
            return edges[2 * middle + 1];
        if (edges[2 * middle] < step.state[0])
            low = middle + 1;
        else
            high = middle;
    }
    return KV_UNREADABLE;
}

static inline StepResult model_step(Step step) {
    if (step.action.f == KV_GET)
        return done_if(step.state[0] == step.action.a);
    step.state[0] = string_after(step);
    return STEP_DONE;
}

/* Only a put can follow an unreadable string to any purpose, and that hides whatever led there. */
#define MODEL_SERVES(step, other) (string_after(step) != KV_UNREADABLE)
