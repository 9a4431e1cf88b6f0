/* A problem is an object in the kernels' terms: the actions that a model has made of its operations, with
 * their times. It is all that the search knows of the object. */
#ifndef PROBLEM_PROBLEM_H
#define PROBLEM_PROBLEM_H

#include "history/history.h"
#include "layout.h"
#include "monitors/monitor.h"

typedef struct ElementView ElementView;
typedef struct Footprint Footprint;
typedef struct KernelSet KernelSet;

typedef enum {
    ENTRY_LIVE,     /* takes effect exactly once, by `due` */
    ENTRY_OPTIONAL, /* at most once, by `due`. It occupies a slot, so it may have substeps */
    ENTRY_CRASHED   /* at most once, in one step. After `due`, nothing could observe it */
} EntryKind;

/* One operation. */
typedef struct {
    Action action;
    Time call, due;
    uint32_t kind;   /* an EntryKind */
    uint32_t origin; /* the operation's index in its object */
} Entry;

typedef ARRAY(Word) Words;

enum { MOST_STATE_WORDS = 1 << 16 };
enum { FEW_STATES = 15 }; /* states below this number are used as they are, without renumbering */

/* A zeroed problem is empty. */
typedef struct Problem {
    const KernelSet *kernels;
    const KernelSet *joined_kernels; /* for a state that holds several objects; NULL if `kernels` will do */
    ARRAY(Entry) entries;            /* in order of call */
    Words pool;                      /* the model's parameters, and operands of variable length */
    Words start;                     /* the first state */
    Words names;                     /* whatever the model needs to turn a state into text */
    Word progress_words;             /* that each operation keeps between its substeps */
    Word state_count;                /* if every action is a transition, the number of states; else 0 */
    bool is_sum;                     /* see sum_operand */
    bool finite;          /* operations may be repeated without end, which as a rule reaches few states */
    bool atomic;          /* substeps run back to back */
    bool has_processes;   /* an entry stands for a process's operations: see solve/program_order.h */
    bool any_start;       /* it may start in any state */
    bool looks_ahead;     /* a sweep can die for the sake of an operation that has yet to return */
    bool beyond_limit;    /* a state could outgrow what the model can hold */
    bool allows_any_open; /* the searches on the host go on past the sweep's limit on open operations */
    bool is_provisional;  /* if a brief search does not decide it, it is worth encoding again, thoroughly */
    Monitor monitor;      /* the monitor that may be able to decide it */
    Access (*access_of)(const struct Problem *problem, const Entry *entry); /* an entry, for that monitor */
    /* Optional: appends an action's uses, as problem/footprint.h defines them. False without memory. */
    bool (*footprint_of)(const struct Problem *problem, Action action, Footprint *footprint);
    const ElementView *elements; /* of a set, or NULL: see problem/elements.h */
    /* Optional: writes a state from which all is possible that is possible after the action's last step, in
     * any order. False if the action does not say enough for that. */
    bool (*state_after)(const struct Problem *problem, Action action, Word *state);
    /* For steps that refuse what a later result rules out: the last return whose result a search can have
     * used before it reached a time. NULL if there are none. */
    Time (*last_foreseen)(const struct Problem *problem, Time reached);
    /* Optional, and only a guess: whether the entry has crashed, and few orders have any use for it. */
    bool (*is_unlikely)(const struct Problem *problem, const Entry *entry);
    Time impossible; /* the return of an operation that no order could explain, or TIME_NEVER */
} Problem;

/* The time by which the operation must have taken effect, or TIME_NEVER if it need not. */
static inline Time entry_completion(const Entry *entry) {
    return entry->kind == ENTRY_LIVE ? entry->due : TIME_NEVER;
}

static inline bool entry_only_reads(const Entry *entry) { return entry->action.traits & TRAIT_READ_ONLY; }

/* In a sum, the state is a signed number of two words, the low one first, and so are an action's `a` and `b`.
 * A read needs the state to be its number, and any other action adds its own. Unless the problem is beyond
 * its limit, the magnitudes of the start and of all the amounts sum to less than 2^63. */
static inline int64_t sum_operand(const Entry *entry) {
    return (int64_t)((uint64_t)entry->action.b << 32 | entry->action.a);
}

static inline int64_t sum_at_start(const Problem *problem) {
    return (int64_t)((uint64_t)problem->start.items[1] << 32 | problem->start.items[0]);
}

/* The index of the first entry that is called after a time. */
size_t first_call_after(const Problem *problem, Time time);

/* Empties a problem, and keeps its memory. */
void problem_clear(Problem *problem);
/* `to` owns nothing beforehand, and needs freeing even if this fails for want of memory. It gets no names. */
bool problem_copy(Problem *to, const Problem *from);
void problem_free(Problem *problem);

/* Renumbers the states of a problem of transitions from 0, without gaps, and puts their old numbers in
 * `names`. False without memory. */
bool problem_renumber_states(Problem *problem);

/* Both are false without memory. */
bool words_append(Words *words, const void *more, size_t count);
bool words_fill(Words *words, size_t count, Word word); /* sets the count, and every word */
void words_sort(Word *words, size_t count);

#endif
