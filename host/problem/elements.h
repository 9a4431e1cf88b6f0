/* What the actions of a set do, for the rungs that split it by element. The state has a bit for each element.
 * The model's step still defines what is correct: this must agree with it. */
#ifndef PROBLEM_ELEMENTS_H
#define PROBLEM_ELEMENTS_H

#include "problem/problem.h"

enum { ELEMENTS_PER_WORD = 32 };

/* An action that only reads needs this to hold, and any other brings it about. */
typedef struct {
    Word element; /* NONE for a read of the whole set */
    bool is_in;
    /* Of a whole read: the words of the state that are not zero, in order, each after its index; then NONE.
     */
    const Word *listed;
} Membership;

struct ElementView {
    Membership (*membership_of)(const Problem *problem, Action action);
    Action (*on_first_element)(bool only_reads, bool is_in); /* an action for a set of that one element */
};

static inline Membership entry_membership(const Problem *problem, const Entry *entry) {
    return problem->elements->membership_of(problem, entry->action);
}

static inline size_t element_count(const Problem *problem) {
    return problem->start.count * ELEMENTS_PER_WORD;
}

static inline bool is_in_at_start(const Problem *problem, Word element) {
    return problem->start.items[element / ELEMENTS_PER_WORD] >> element % ELEMENTS_PER_WORD & 1;
}

#endif
