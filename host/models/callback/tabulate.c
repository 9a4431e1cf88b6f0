/* A table shows what a model does not say: which operations only read, which are always possible, and which
 * leave one state whatever they find. If every operation is a register's read, write or compare-and-set, the
 * problem becomes a register's, with all of that model's methods. Otherwise the table goes in the pool.
 *
 * Three rules make the problem smaller. Each keeps the verdict:
 *
 * - An operation that is always possible and never changes the state is dropped, since it fits anywhere.
 * - One that is always possible, and returns after every call, counts as crashed. An order that leaves it out
 *   can end with it. This is how Porcupine's histories record a timeout.
 * - A crashed operation's steps that leave the state as it was are ignored, since it could as well not have
 *   taken effect.
 *
 * A witness is replayed through the callbacks. solve/witness.c puts back the completed operations that a path
 * lacks, and a choice means the same there, because the change comes first among a step's successors. */
#include "models/callback/tabulate.h"

#include "models/transitions.h"

extern const KernelSet kernels_table;

typedef struct {
    RowSummary summary;
    Word offset; /* in the pool, or NONE */
} Row;

static bool is_total(const RowSummary *row) { return row->refused == NONE; }

/* Whether every step of it leaves `moved_to`. */
static bool has_one_result(const RowSummary *row) {
    return row->moves && row->moves_to_one && row->stays_only_at_target;
}

/* Applies the first two rules, and finds the first operation that is never possible. */
static void simplify(Problem *problem, const Row *rows) {
    Time last_call = problem->entries.items[problem->entries.count - 1].call;
    size_t kept = 0;
    for (size_t i = 0; i < problem->entries.count; i++) {
        Entry entry = problem->entries.items[i];
        const RowSummary *row = &rows[entry.action.a].summary;
        if (entry.kind == ENTRY_LIVE && !row->possible_in)
            problem->impossible = MIN(problem->impossible, entry.due);
        if (is_total(row) && entry.due > last_call) {
            entry.kind = ENTRY_CRASHED;
            entry.due = TIME_NEVER;
        }
        if (row->moves || (entry.kind == ENTRY_LIVE && !is_total(row)))
            problem->entries.items[kept++] = entry;
    }
    problem->entries.count = kept;
}

/* ---- As a register ---- */

/* False if the entry is not a transition. */
static bool as_transition(const Entry *entry, const RowSummary *row, Word states, Action *action) {
    bool is_crashed = entry->kind == ENTRY_CRASHED;
    if (!row->moves && row->possible_in == 1)
        *action = (Action){0, row->accepted, row->accepted, TRAIT_READ_ONLY};
    else if (!row->moves && row->possible_in == states - 1)
        *action = (Action){0, row->refused, row->refused, TRAIT_READ_ONLY | TRAIT_NEGATED};
    else if (is_total(row) && row->moves_to_one && row->moves == states - 1 &&
             (is_crashed || row->stays_only_at_target))
        *action = (Action){0, NONE, row->moved_to, TRAIT_OVERWRITE | TRAIT_HIDEABLE};
    else if (row->moves == 1 && (is_crashed || (row->possible_in == 1 && row->stays_only_at_target)))
        *action = (Action){0, row->moved_from, row->moved_to, 0};
    else
        return false;
    return true;
}

static bool become_register(Problem *problem, const Row *rows, Word states) {
    Entry *entries = problem->entries.items;
    Action action;
    for (size_t i = 0; i < problem->entries.count; i++)
        if (!as_transition(&entries[i], &rows[entries[i].action.a].summary, states, &action))
            return false;
    for (size_t i = 0; i < problem->entries.count; i++)
        as_transition(&entries[i], &rows[entries[i].action.a].summary, states, &entries[i].action);
    problem->state_count = states;
    declare_transitions(problem);
    return true;
}

/* ---- As a table ---- */

static Word put_row(Encoder *encoder, const StepTable *table, Word row) {
    Word states = (Word)table->states.keys.count, offset = (Word)encoder->problem->pool.count;
    Words *pool = &encoder->problem->pool;
    if (!encoder_put_many(encoder, states + 1, offset + states + 1))
        return NONE;
    for (Word state = 0; state < states; state++) {
        const Word *successors;
        Word count = step_table_at(table, row, state, &successors);
        encoder->no_memory |= !words_append(pool, successors, count);
        pool->items[offset + state + 1] = (Word)pool->count;
    }
    return offset;
}

/* An action's `b` is the state that it always leaves, or NONE. */
static Action as_row(const Row *row) {
    const RowSummary *summary = &row->summary;
    if (!summary->moves)
        return (Action){0, row->offset, summary->possible_in == 1 ? summary->accepted : NONE,
                        TRAIT_READ_ONLY};
    Word traits = !is_total(summary)        ? 0
                  : has_one_result(summary) ? TRAIT_OVERWRITE | TRAIT_HIDEABLE
                                            : TRAIT_HIDEABLE;
    return (Action){0, row->offset, has_one_result(summary) ? summary->moved_to : NONE, traits};
}

static bool state_after(const Problem *problem, Action action, Word *state) {
    (void)problem;
    state[0] = action.b;
    return action.b != NONE;
}

static void become_table(Encoder *encoder, const StepTable *table, Row *rows) {
    Problem *problem = encoder->problem;
    for (size_t i = 0; i < problem->entries.count && encoder_works(encoder); i++) {
        Word row = problem->entries.items[i].action.a;
        if (rows[row].offset == NONE)
            rows[row].offset = put_row(encoder, table, row);
        problem->entries.items[i].action = as_row(&rows[row]);
    }
    problem->kernels = &kernels_table;
    problem->finite = true;
    problem->state_after = state_after;
}

void tabulate(Encoder *encoder, const StepTable *table) {
    Problem *problem = encoder->problem;
    Row *rows = calloc(table->operations.keys.count, sizeof *rows);
    if (!rows) {
        encoder->no_memory = true;
        return;
    }
    for (Word row = 0; row < table->operations.keys.count; row++)
        rows[row] = (Row){step_table_summarise(table, row), NONE};
    problem->start.items[0] = 0;
    simplify(problem, rows);
    if (!become_register(problem, rows, (Word)table->states.keys.count))
        become_table(encoder, table, rows);
    free(rows);
}
