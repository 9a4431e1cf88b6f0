/* An object is first encoded to ask the model as the search goes. If its table of steps is small it is then
 * rewritten to use that, which is far stronger. A table costs a callback for each of its steps, so an object
 * gets a large one only once it has proved hard. */
#include "base/clock.h"
#include "models/callback/callback.h"
#include "models/callback/operands.h"
#include "models/callback/tabulate.h"

#include <math.h>
#include <string.h>

/* The pool of a problem that asks. */
typedef struct {
    Caller *caller;
    StepLimits *limits;
} AskingPool;

Word callback_step(const Word *pool, Word state, Word operation, Word choice, Word *next) {
    AskingPool own;
    memcpy(&own, pool, sizeof own);
    Answer answer;
    if (memo_find(&own.caller->memo, memo_key(state, operation), &answer) && answer.count <= 1) {
        *next = answer.first;
        return answer.count;
    }
    StepLimits *limits = own.limits;
    bool is_over =
        (limits->stop && *limits->stop) || (limits->deadline > 0 && clock_roughly() > limits->deadline);
    Asking asking = is_over ? ASK_NEVER : limits->forgives_failure ? ASK_LIGHTLY : ASK_FOR_REAL;
    Word count = caller_successor(own.caller, state, operation, asking, choice, next);
    if (count == NONE)
        limits->lacks_answer = true;
    return count == NONE ? 0 : count;
}

static void add_operations(Encoder *encoder, Caller *caller) {
    pthread_mutex_lock(&caller->lock);
    for (Visit visit = {0}; encoder_next(encoder, &visit);) {
        Word number = caller_number(caller, encoder->rules, visit.operation);
        if (number == NONE)
            encoder->no_memory = true;
        else
            encoder_add(
                encoder, visit,
                (Action){0, number, 0, caller->operations.items[number].only_reads ? TRAIT_READ_ONLY : 0});
    }
    pthread_mutex_unlock(&caller->lock);
}

static TableLimits limits_for(const Encoder *encoder) {
    uint64_t entries = encoder->problem->entries.count;
    double deadline = encoder->budget.seconds > 0 ? clock_roughly() + encoder->budget.seconds / 2 : INFINITY;
    if (encoder->step_limits.deadline > 0)
        deadline = MIN(deadline, encoder->step_limits.deadline);
    TableLimits limits = encoder->is_thorough ? thorough_table(entries) : quick_table(entries);
    limits.steps = MIN(limits.steps, encoder_bytes_left(encoder) / BYTES_PER_TABLE_STEP);
    limits.deadline = deadline;
    limits.stop = encoder->budget.stop;
    return limits;
}

static bool try_table(Encoder *encoder, Caller *caller) {
    Entry *entries = encoder->problem->entries.items;
    size_t count = encoder->problem->entries.count;
    StepTable table = {0};
    for (size_t i = 0; i < count; i++)
        index_add(&table.operations, entries[i].action.a);
    bool is_whole = step_table_fill(&table, caller, limits_for(encoder));
    for (size_t i = 0; is_whole && i < count; i++)
        entries[i].action.a = index_find(&table.operations, entries[i].action.a);
    if (is_whole)
        tabulate(encoder, &table);
    step_table_free(&table);
    return is_whole;
}

void encode_for_callbacks(Encoder *encoder) {
    Problem *problem = encoder->problem;
    AskingPool pool = {caller_of(encoder->rules->model), &encoder->step_limits};
    encoder_start(encoder, 1);
    add_operations(encoder, pool.caller);
    if (!encoder_works(encoder))
        return;
    problem->start.items[0] = pool.caller->model.initial;
    problem->allows_any_open = true;
    bool may_tabulate =
        encoder->fidelity == FIDELITY_PRUNED && !encoder->keeps_states && problem->entries.count;
    if (may_tabulate && try_table(encoder, pool.caller))
        return;
    problem->is_provisional = may_tabulate && !encoder->is_thorough;
    encoder->no_memory |= !words_append(&problem->pool, &pool, WORDS_IN(AskingPool));
}
