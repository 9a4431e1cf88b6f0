#include "models/callback/step_table.h"

#include "base/clock.h"

static bool may_ask(TableLimits *limits) {
    if (!limits->new_steps || (limits->stop && *limits->stop) || clock_roughly() > limits->deadline)
        return false;
    limits->new_steps--;
    return true;
}

static bool add_step(StepTable *table, Caller *caller, Word state, Word operation, TableLimits *limits) {
    Words *successors = &table->successors;
    size_t first = successors->count;
    Answer answer;
    if ((!memo_find(&caller->memo, memo_key(state, operation), &answer) && !may_ask(limits)) ||
        !caller_successors(caller, state, operation, ASK_LIGHTLY, successors))
        return false;
    for (size_t i = first; i < successors->count; i++)
        successors->items[i] = index_add(&table->states, successors->items[i]);
    return !table->states.failed && ARRAY_PUSH(table->ends, (Word)successors->count);
}

/* It gives up as soon as there are more steps than all that are remembered and all that it may yet ask. */
static bool is_within(const StepTable *table, const Caller *caller, const TableLimits *limits) {
    uint64_t states = table->states.keys.count, steps = states * table->operations.keys.count;
    return states <= limits->states && steps <= limits->steps &&
           steps - MIN(steps, caller->memo.count) <= limits->new_steps &&
           table->successors.count <= 2 * limits->steps;
}

/* Breadth first, so a model with no end of states is soon found out. */
bool step_table_fill(StepTable *table, Caller *caller, TableLimits limits) {
    index_add(&table->states, caller->model.initial);
    bool ok = !table->operations.failed && !table->states.failed && is_within(table, caller, &limits);
    for (size_t state = 0; ok && state < table->states.keys.count; state++)
        for (size_t row = 0; ok && row < table->operations.keys.count; row++)
            ok = add_step(table, caller, (Word)table->states.keys.items[state],
                          (Word)table->operations.keys.items[row], &limits) &&
                 is_within(table, caller, &limits);
    return ok;
}

void step_table_free(StepTable *table) {
    index_free(&table->operations);
    index_free(&table->states);
    ARRAY_FREE(table->ends);
    ARRAY_FREE(table->successors);
}

RowSummary step_table_summarise(const StepTable *table, Word row) {
    RowSummary summary = {.accepted = NONE, .refused = NONE, .moved_to = NONE, .moves_to_one = true};
    Word stays = 0, stays_at = NONE;
    for (Word state = 0; state < table->states.keys.count; state++) {
        const Word *successors;
        Word count = step_table_at(table, row, state, &successors);
        summary.possible_in += count > 0;
        *(count ? &summary.accepted : &summary.refused) = state;
        for (Word i = 0; i < count; i++) {
            if (successors[i] == state) {
                stays++;
                stays_at = state;
                continue;
            }
            summary.moves_to_one &= !summary.moves++ || successors[i] == summary.moved_to;
            summary.moved_from = state;
            summary.moved_to = successors[i];
        }
    }
    summary.stays_only_at_target = !stays || (stays == 1 && stays_at == summary.moved_to);
    return summary;
}
