/* Sets of stacks, which are never changed in place. A set is a list of the items that can be on top, each
 * with the set of what can be under it. Equal sets have equal numbers and share their parts, so choices at
 * different depths add to its size and do not multiply it. */
#ifndef SOLVE_RUNGS_MATCHING_STACK_SETS_H
#define SOLVE_RUNGS_MATCHING_STACK_SETS_H

#include "base/index.h"
#include "problem/problem.h"

typedef Word StackSet;
enum { NO_STACKS = 0 };
enum { NO_ITEM = 0 }; /* on top of the empty stack, with NO_STACKS under it */

typedef struct {
    Word top;
    StackSet under;
    StackSet others; /* the stacks with a greater item on top */
} Branch;

typedef struct {
    StackSet a, b;
    StackSet under; /* NONE until it is known */
} PendingUnion;

/* Start with it zeroed. After `failed` is set, for want of memory, results mean nothing. */
typedef struct {
    ARRAY(Branch) branches; /* a set's first branch is at its number less one */
    Index hashes;           /* numbered as the branches are */
    Index operands;         /* of the unions so far */
    Words unions;           /* numbered as those are */
    ARRAY(PendingUnion) pending;
    uint64_t visits; /* to branches, for charging work */
    bool failed;
} StackSets;

static inline Branch first_branch(const StackSets *sets, StackSet set) {
    return sets->branches.items[set - 1];
}

StackSet stacks_push(StackSets *sets, StackSet set, Word item);
StackSet stacks_unite(StackSets *sets, StackSet a, StackSet b);
/* The stacks that have this item on top, or NO_ITEM; or those that do not. */
StackSet stacks_with_top(StackSets *sets, StackSet set, Word item);
StackSet stacks_without_top(StackSets *sets, StackSet set, Word item);
StackSet stacks_pop(StackSets *sets, StackSet set); /* whatever is on top of each that is not empty */

static inline uint64_t bytes_of_index(const Index *index) {
    return index->keys.capacity * sizeof *index->keys.items +
           index->cells.capacity * sizeof *index->cells.items;
}

uint64_t stack_sets_bytes(const StackSets *sets);
void stack_sets_free(StackSets *sets);

#endif
