/* Every step of some operations, from every state that they can reach in any order and any number of times.
 * What holds of a row of such a table holds wherever a search could take that operation. */
#ifndef MODELS_CALLBACK_STEP_TABLE_H
#define MODELS_CALLBACK_STEP_TABLE_H

#include "models/callback/caller.h"

/* A zeroed table is empty. */
typedef struct {
    Index operations; /* a row for each of the caller's numbers: add these first */
    Index states;     /* the caller's numbers, from the initial state on. The table uses their indices */
    Words ends;       /* by state and then by row: where that step's successors end */
    Words successors;
} StepTable;

typedef struct {
    uint64_t states, steps;
    uint64_t new_steps; /* that are not remembered, and so have to be asked */
    double deadline;    /* by clock_seconds */
    const atomic_bool *stop;
} TableLimits;

enum { BYTES_PER_TABLE_STEP = 96 }; /* in the table, the memo and a search's copies of its problem */

/* For so many operations: a table that costs less than the quickest search of them would, and one that is
 * worth trying for if the search is hard. Steps are remembered, so the first also serves a run of small
 * histories. Neither has a deadline yet. */
static inline TableLimits quick_table(uint64_t operations) {
    return (TableLimits){
        .states = FEW_STATES, .steps = 256 + 8 * operations, .new_steps = 64 + operations / 2};
}

static inline TableLimits thorough_table(uint64_t operations) {
    return (TableLimits){
        .states = 1024, .steps = MIN(16384 + 256 * operations, 1 << 22), .new_steps = UINT64_MAX};
}

/* False if the table would pass a limit, if a step fails, and without memory. */
bool step_table_fill(StepTable *table, Caller *caller, TableLimits limits);
void step_table_free(StepTable *table);

/* Returns how many successors a step has, and points at them. */
static inline Word step_table_at(const StepTable *table, Word row, Word state, const Word **successors) {
    size_t cell = state * table->operations.keys.count + row;
    Word first = cell ? table->ends.items[cell - 1] : 0;
    Word count = table->ends.items[cell] - first;
    *successors = count ? &table->successors.items[first] : NULL;
    return count;
}

/* What one row says of its operation. A move is a successor other than the state itself. */
typedef struct {
    Word possible_in;          /* how many states */
    Word accepted, refused;    /* one state of each kind, or NONE */
    Word moves;                /* over all states */
    Word moved_from, moved_to; /* of one move */
    bool moves_to_one;         /* all moves are to `moved_to` */
    bool stays_only_at_target; /* it leaves no state as it was, unless that is `moved_to` */
} RowSummary;

RowSummary step_table_summarise(const StepTable *table, Word row);

#endif
