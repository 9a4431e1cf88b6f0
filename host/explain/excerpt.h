/* Some of a task's operations, with the order that its condition puts them in.
 *
 * Every excerpt is made from a task by moves that cannot turn a valid history invalid. So if an excerpt is
 * invalid, that is a reason why the task is. */
#ifndef EXPLAIN_EXCERPT_H
#define EXPLAIN_EXCERPT_H

#include "explain/inquiry.h"

/* How a part differs from the operation as it was read. */
enum {
    CHANGE_WEAKENED = 1 << 0, /* it completed, but counts as crashed */
    CHANGE_NARROWED = 1 << 1, /* its value leaves out some keys or elements */
    CHANGE_ABRIDGED = 1 << 2, /* it stands for the state that the operations up to it reach */
};

typedef struct {
    Operation operation;
    Locus place;
    /* Parts of one lane are ordered when one ends before the other begins. These are its own times, or under
     * quiescent consistency those of its busy period. */
    Value lane;
    Time begin, end;
    uint8_t changes;
    bool wanted;    /* for its own sake, and not only to support another */
    bool eclipsed;  /* it might have seen an older value, were it not for a shield */
    bool testifies; /* it is such a shield, or wrote such a value: its completion is evidence */
} Part;

typedef ARRAY(Part) Excerpt; /* in order of call */

static inline bool has_one_lane(const Rules *rules) { return rules->condition != CONDITION_SEQUENTIAL; }
static inline bool is_crashed(const Part *part) { return part->operation.outcome == OUTCOME_INFO; }
static inline bool precedes(const Part *a, const Part *b) { return a->end < b->begin && a->lane == b->lane; }

/* The value that the model goes by. */
static inline Value value_used(const Operation *operation) {
    return operation->outcome == OUTCOME_OK ? operation->output : operation->input;
}

const Function *function_of(const Rules *rules, const Operation *operation); /* NULL if the model lacks it */
bool is_named(const Rules *rules, const Operation *operation, const char *name);
bool changes_nothing(const Rules *rules, const Operation *operation);

/* Those that return a bool are false, and fail the inquiry, without memory. */

/* All that constrains the task: no failed operation, crashed read or read that matches anything. */
bool excerpt_whole(Inquiry *inquiry, Excerpt *excerpt);
bool excerpt_copy(Inquiry *inquiry, const Excerpt *from, Excerpt *to);
/* What is known once the event at `time` has happened. Later completions are weakened. `to` may be `from`. */
bool excerpt_until(Inquiry *inquiry, const Excerpt *from, Time time, Excerpt *to);

/* Makes a part crashed. False if it then constrains nothing, and is to be dropped. */
bool part_weaken(const Rules *rules, Part *part);

#endif
