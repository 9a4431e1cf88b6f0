/* Shrinking for a model whose state is opaque, where any change may matter to every later operation. */
#ifndef EXPLAIN_SHRINK_PREFIX_H
#define EXPLAIN_SHRINK_PREFIX_H

#include "explain/failure.h"

/* What a counterexample has in place of the start of its history. Zero is nothing. */
typedef struct {
    Value states;      /* a vector of those that the start can leave */
    bool is_any_state; /* they are all that its operations can reach, in any order */
    Time time;         /* of its last completion */
    size_t operations; /* how many it stands for */
} Prefix;

/* Replaces the start of an excerpt that ends at its failure, if what is left still fails from every state
 * that the start can leave. It then sets the rechecker's `start`, which the caller is to clear. */
void replace_prefix(Rechecker *rechecker, Excerpt *excerpt, const Failure *failure, Prefix *prefix);

/* Leaves out the crashed entries that nothing before the failure needs, and returns how many. The excerpt
 * fails with them too, so they are of no help. No other move may follow this one, since it could then rest on
 * their absence. */
size_t leave_out_idle(Rechecker *rechecker, Excerpt *excerpt, Time failure);

#endif
