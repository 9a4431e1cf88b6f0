/* Counts by key, which are never changed in place. Equal tallies have equal numbers and share their parts, so
 * a state of the search holds one in a word, and comparing two costs only as much as they differ. */
#ifndef SOLVE_RUNGS_MATCHING_TALLY_H
#define SOLVE_RUNGS_MATCHING_TALLY_H

#include "base/index.h"
#include "layout.h"

typedef Word Tally;
enum { EMPTY_TALLY = 0 };

/* A tally is a binary trie of this height, whose leaves are the counts. Keys are less than 2^height. Running
 * out of memory sets `nodes.failed`, and later results mean nothing. */
typedef struct {
    Index nodes; /* each a pair of children; its tally is its number plus one */
    unsigned height;
    uint64_t visits; /* to nodes, for charging work */
} Tallies;

Word tally_count(Tallies *tallies, Tally tally, Word key);
/* `amount` may be a negated count, since the sum wraps round. */
Tally tally_add(Tallies *tallies, Tally tally, Word key, Word amount);
/* The least key whose count in `tally` is greater than in `other`, or NONE. */
Word tally_first_excess(Tallies *tallies, Tally tally, Tally other);

static inline Word tally_least_key(Tallies *tallies, Tally tally) {
    return tally_first_excess(tallies, tally, EMPTY_TALLY);
}

#endif
