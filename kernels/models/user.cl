/* What a user's model has besides model.h: its operation's input and output, as words. */

#define NIL WORD_NIL
#define FALSE WORD_FALSE
#define TRUE WORD_TRUE

static inline bool crashed(Step step) { return step.action.b == NONE; }
static inline Word input_count(Step step) { return step.pool[step.action.a]; }
static inline Word output_count(Step step) { return crashed(step) ? 0 : step.pool[step.action.b]; }

/* NIL past the end. */
static inline Word input(Step step, Word i) {
    return i < input_count(step) ? step.pool[step.action.a + 1 + i] : NIL;
}

static inline Word output(Step step, Word i) {
    return i < output_count(step) ? step.pool[step.action.b + 1 + i] : NIL;
}

/* Whether the operation may have returned this word: a crashed one's result matches anything. */
static inline bool returned(Step step, Word i, Word word) { return crashed(step) || output(step, i) == word; }
