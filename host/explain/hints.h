/* Likely mistakes in the test, such as a wrong --initial, each confirmed by checking the history again. */
#ifndef EXPLAIN_HINTS_H
#define EXPLAIN_HINTS_H

#include "explain/failure.h"
#include "explain/string_list.h"

/* A task, and what is known of it and of its history. */
typedef struct {
    Rechecker *rechecker; /* has no objects if the history is empty or an error */
    const Options *options;
    linsweep_verdict verdict;
    const Failure *failure; /* of an invalid task; NULL if it was not found */
    Keys keys;              /* as detected */
    bool is_only_task;
    bool is_all_valid;  /* the history's other tasks are valid too */
    bool only_for_task; /* leave out the hints that could only be about the whole history */
    bool skips_hints;   /* for explain_briefly */
    StringList *hints;  /* receives them */
} HintQuery;

/* Adds the hints that it can confirm by the rechecker's deadline. */
void find_hints(const HintQuery *query);

/* ---- For the files that make hints ---- */

bool all_passes(const HintQuery *query, const Rules *rules, const History *history);

/* Begins a hint with "it passes ", or else "key K passes ". */
void begin_hint(const HintQuery *query, bool is_for_all);

#endif
