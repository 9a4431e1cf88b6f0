/* An object in the kernels' terms: what a model makes of its operations, and all that the search knows of it.
 */
#ifndef PROBLEM_PROBLEM_H
#define PROBLEM_PROBLEM_H

#include "history/history.h"
#include "layout.h"
#include "monitors/monitor.h"

typedef struct KernelSet KernelSet;

typedef enum {
    ENTRY_LIVE,     /* takes effect exactly once, by `due` */
    ENTRY_OPTIONAL, /* at most once, by `due`; holds a slot */
    ENTRY_CRASHED   /* at most once, in one step; after `due` that could no longer matter */
} EntryKind;

typedef struct {
    Action action;
    Time call, due;
    uint32_t kind;   /* an EntryKind */
    uint32_t origin; /* the operation's index in its object */
} Entry;

typedef ARRAY(Word) Words;

enum { MOST_STATE_WORDS = 1 << 16 };
enum { FEW_STATES = 15 }; /* so few need not be numbered without gaps */

/* A zeroed problem is empty. */
typedef struct Problem {
    const KernelSet *kernels;
    const KernelSet *joined_kernels; /* if a state that holds several objects needs others; else NULL */
    ARRAY(Entry) entries;            /* in order of call */
    Words pool;
    Words start; /* the first state */
    Words names; /* the model's own, for turning states into text */
    Word progress_words;
    Word state_count;  /* if every action is a transition, the number of states; else 0 */
    bool finite;       /* crashed operations could be repeated without end, and the states would not grow */
    bool atomic;       /* substeps run back to back */
    bool any_start;    /* it may start in any state */
    bool looks_ahead;  /* a sweep can die for the sake of an operation that has yet to return */
    bool beyond_limit; /* a state could outgrow what the model can hold */
    Monitor monitor;   /* one that may apply */
    Access (*access_of)(const struct Problem *problem, const Entry *entry); /* as that monitor reads it */
    Time impossible; /* when an operation returns that no order could explain, or TIME_NEVER */
} Problem;

/* TIME_NEVER unless it must take effect. */
static inline Time entry_completion(const Entry *entry) {
    return entry->kind == ENTRY_LIVE ? entry->due : TIME_NEVER;
}

/* Empties a problem, and keeps its memory. */
void problem_clear(Problem *problem);
bool problem_copy(Problem *to, const Problem *from); /* false without memory */
void problem_free(Problem *problem);

/* Numbers from 0 the states that its transitions name. False without memory. */
bool problem_renumber_states(Problem *problem);

bool words_append(Words *words, const void *more, size_t count);
bool words_fill(Words *words, size_t count, Word word); /* sets the count, and every word */

#endif
