/* kv: a string, held as its place in a trie of the strings that are read, or as KV_UNREADABLE. */
#include "operands.h"

static inline Word function_of_step(Step step) { return step.action.f & KV_FUNCTION_MASK; }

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
    if (function_of_step(step) == KV_PUT)
        return step.action.a;
    if (function_of_step(step) == KV_CAS)
        return step.action.b;
    if (function_of_step(step) == KV_APPEND)
        return follow_edge(step.pool + step.action.a, step.action.b, step.state[0]);
    return follow_bytes(step);
}

/* Whether a read within an action's horizon may begin with a state's string. */
static inline bool is_readable(global const Word *pool, Word state, Action action) {
    Word width = action.f >> KV_WIDTH_SHIFT & KV_WIDTH_MASK;
    if (!width || state <= KV_EMPTY)
        return state != KV_UNREADABLE;
    KvSubtree subtree = ((global const KvSubtree *)(pool + pool[KV_SUBTREES]))[state];
    global const Word *ranks = pool + pool[KV_READERS] + (action.f >> KV_FIRST_READ_SHIFT);
    for (Word i = 0; i + 1 < width; i++)
        if (subtree.first <= ranks[i] && ranks[i] <= subtree.last)
            return true;
    return false;
}

static inline StepResult model_step(Step step) {
    if (function_of_step(step) == KV_GET)
        return done_if(step.state[0] == step.action.a);
    if (function_of_step(step) == KV_AVOID)
        return done_if(step.state[0] != step.action.a);
    if (function_of_step(step) == KV_CAS && step.state[0] != step.action.a)
        return STEP_REFUSED;
    Word after = string_after(step);
    step.state[0] = is_readable(step.pool, after, step.action) ? after : KV_UNREADABLE;
    return STEP_DONE;
}

/* An unreadable string is of use to a failed cas, even one that is called much later. Otherwise only a put
 * can follow it to any purpose, and that hides whatever led there. */
#define MODEL_SERVES(step, other)                                                                            \
    ((step).pool[KV_HAS_FAILED_CAS] || is_readable((step).pool, string_after(step), other))
