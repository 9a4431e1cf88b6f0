/* What the oracle's two kinds of move share: substeps (oracle.c), and intervals and sets (intervals.c). */
#ifndef ORACLE_SEARCH_H
#define ORACLE_SEARCH_H

#include "oracle.h"
#include "specification.h"

typedef unsigned OpSet; /* a bit for each operation */

/* A node of the search: which operations have been ordered, and the states that they lead to. */
typedef struct {
    OpSet begun, done;
    State states[MOST_KEYS];
    Progress progress[ORACLE_MOST_OPS];
} Position;

typedef struct {
    const TestCase *test;
    OpSet possible, required;      /* what may take effect, and what must */
    OpSet before[ORACLE_MOST_OPS]; /* what must be done before each begins */
    Position **visited;            /* an open-addressed table */
    int visited_count, capacity;
} Search;

static inline bool has_op(OpSet set, int op) { return set >> op & 1; }

/* Operations that have not begun, and may. */
OpSet ready_ops(const Search *search, const Position *position);

/* Each says whether all that is required can be done from a position: somehow, or by a given kind of move. */
bool can_finish(Search *search, const Position *position);
bool finishes_by_interval(Search *search, const Position *position);
bool finishes_by_set(Search *search, const Position *position);

#endif
