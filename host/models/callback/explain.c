/* The caller describes its states and operations, and a table of steps shows which operations only read. */
#include "models/callback/callback.h"
#include "models/callback/step_table.h"
#include "models/explainer.h"

static bool has_result(const Function *function, const Operation *operation) {
    (void)function;
    return operation->output != operation->input;
}

static bool describe_operation(const Rules *rules, const Operation *operation, Text *text) {
    Caller *caller = caller_of(rules->model);
    if (caller->model.describe_operation)
        caller_describe_operation(caller, rules, operation, text);
    return caller->model.describe_operation != NULL;
}

static void quote_state(const Rules *rules, Value state, Text *text) {
    caller_describe_state(caller_of(rules->model), (Word)value_as_integer(rules->values, state), text);
}

/* Marks the entries that the caller says only read, and gives each entry's row. False without memory. */
static bool add_rows(Rewriter *rewriter, Excerpt *excerpt, StepTable *table, Words *rows) {
    Caller *caller = caller_of(rewriter->rules->model);
    bool ok = true;
    pthread_mutex_lock(&caller->lock);
    for (size_t i = 0; ok && i < excerpt->count; i++) {
        Word number = caller_number(caller, rewriter->rules, &excerpt->items[i].operation);
        ok = number != NONE && ARRAY_PUSH(*rows, index_add(&table->operations, number));
        excerpt->items[i].only_reads |= ok && caller->operations.items[number].only_reads;
    }
    pthread_mutex_unlock(&caller->lock);
    return ok;
}

static void list_states(Rewriter *rewriter, Excerpt *excerpt, double deadline, Words *states) {
    StepTable table = {0};
    Words rows = {0};
    TableLimits limits = thorough_table(excerpt->count);
    limits.deadline = deadline;
    bool ok = add_rows(rewriter, excerpt, &table, &rows);
    if (ok && step_table_fill(&table, caller_of(rewriter->rules->model), limits)) {
        for (size_t i = 0; i < rows.count; i++)
            excerpt->items[i].only_reads = !step_table_summarise(&table, rows.items[i]).moves;
        for (size_t i = 0; ok && i < table.states.keys.count; i++) {
            Value state = value_integer(rewriter->values, (int64_t)table.states.keys.items[i]);
            ok = state != VALUE_ABSENT && ARRAY_PUSH(*states, state);
        }
    }
    rewriter->no_memory |= !ok;
    step_table_free(&table);
    ARRAY_FREE(rows);
}

const Explainer callback_explainer = {.state = STATE_IS_OPAQUE,
                                      .keeps_results = true,
                                      .has_private_values = true,
                                      .has_result = has_result,
                                      .omits_nil_argument = true,
                                      .describe_operation = describe_operation,
                                      .quote_state = quote_state,
                                      .list_states = list_states};
