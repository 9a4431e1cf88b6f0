/* list-append: transactions that append to lists and read them whole, atomic over all keys. */
#include "operands.h"

static inline global const ListStep *micro_ops_of(global const Word *pool, Action action) {
    return (global const ListStep *)(pool + action.a);
}

static inline Word length_after(Step step, ListStep append) {
    Word length = step.state[append.key], first = step.pool[append.key];
    bool is_readable =
        length < step.pool[append.key + 1] - first && step.pool[first + length] == append.operand;
    return is_readable ? length + 1 : LIST_UNREADABLE;
}

static inline StepResult model_step(Step step) {
    global const ListStep *ops = micro_ops_of(step.pool, step.action);
    bool may_be_read = false;
    for (Word i = 0; i < step.action.b; i++) {
        if (ops[i].appends) {
            step.state[ops[i].key] = length_after(step, ops[i]);
            may_be_read |= step.state[ops[i].key] != LIST_UNREADABLE;
        } else if (step.state[ops[i].key] != ops[i].operand) {
            return STEP_REFUSED;
        }
    }
    return done_if(step.action.f == LISTS_IF_READ ? may_be_read : step.action.f == LISTS_POSSIBLE);
}

/* Whether the step's first append to the key already takes its list past what is read. */
static inline bool outgrows(Step step, ListStep read) {
    global const ListStep *ops = micro_ops_of(step.pool, step.action);
    for (Word i = 0; i < step.action.b; i++)
        if (ops[i].appends && ops[i].key == read.key)
            return length_after(step, ops[i]) > read.operand;
    return false;
}

static inline bool outgrows_a_read(Step step, Action other) {
    global const ListStep *ops = micro_ops_of(step.pool, other);
    for (Word i = 0; i < other.b; i++)
        if (!ops[i].appends && outgrows(step, ops[i]))
            return true;
    return false;
}

#define MODEL_DOOMS(step, other) outgrows_a_read(step, other)
