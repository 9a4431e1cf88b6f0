#include "solve/rungs/matching/stack_sets.h"

/* A union cannot pause, so one that goes on for longer than this counts as running out of memory. */
enum { MOST_STEPS_OF_UNION = 1 << 21, VISITS_PER_LOOKUP = 10 };

/* If another branch has its hash, the next number stands in for that. */
static StackSet make_set(StackSets *sets, Branch branch) {
    sets->visits += VISITS_PER_LOOKUP;
    for (uint64_t hash = pair_key(branch.under, branch.others) + branch.top * 0x9e3779b97f4a7c15U;; hash++) {
        Word number = index_add(&sets->hashes, hash);
        sets->failed = sets->failed || sets->hashes.failed ||
                       (number == sets->branches.count && !ARRAY_PUSH(sets->branches, branch));
        if (sets->failed)
            return NO_STACKS;
        Branch known = sets->branches.items[number];
        if (known.top == branch.top && known.under == branch.under && known.others == branch.others)
            return number + 1;
    }
}

StackSet stacks_push(StackSets *sets, StackSet set, Word item) {
    return make_set(sets, (Branch){item, set, NO_STACKS});
}

/* The union if it needs no work, or has been made before. Otherwise NONE, and it is made pending. */
static StackSet begin_union(StackSets *sets, StackSet a, StackSet b) {
    if (a == b || a == NO_STACKS || b == NO_STACKS)
        return a == NO_STACKS ? b : a;
    sets->visits += VISITS_PER_LOOKUP;
    Word number = index_find(&sets->operands, pair_key(MIN(a, b), MAX(a, b)));
    if (number != INDEX_MISSING)
        return sets->unions.items[number];
    sets->failed |= !ARRAY_PUSH(sets->pending, (PendingUnion){a, b, NONE});
    return NONE;
}

/* Takes the last pending union a stage further. `made` is the union that it was waiting for, or NONE if it is
 * new. Returns the same for the union that is then last. */
static StackSet continue_union(StackSets *sets, StackSet made) {
    PendingUnion *pending = &sets->pending.items[sets->pending.count - 1];
    Branch a = first_branch(sets, pending->a), b = first_branch(sets, pending->b);
    Word top = MIN(a.top, b.top);
    if (made == NONE)
        return begin_union(sets, a.top == top ? a.under : NO_STACKS, b.top == top ? b.under : NO_STACKS);
    if (pending->under == NONE) {
        pending->under = made;
        return begin_union(sets, a.top == top ? a.others : pending->a, b.top == top ? b.others : pending->b);
    }
    StackSet whole = make_set(sets, (Branch){top, pending->under, made});
    index_add(&sets->operands, pair_key(MIN(pending->a, pending->b), MAX(pending->a, pending->b)));
    sets->failed = sets->failed || sets->operands.failed || !ARRAY_PUSH(sets->unions, whole);
    sets->pending.count--;
    return whole;
}

StackSet stacks_unite(StackSets *sets, StackSet a, StackSet b) {
    StackSet made = sets->failed ? NO_STACKS : begin_union(sets, a, b);
    for (size_t steps = 0; sets->pending.count && !sets->failed; steps++) {
        made = continue_union(sets, made);
        sets->failed |= steps == MOST_STEPS_OF_UNION;
    }
    return sets->failed ? NO_STACKS : made;
}

static StackSet only_first_branch(StackSets *sets, StackSet set) {
    Branch branch = first_branch(sets, set);
    return branch.others == NO_STACKS ? set : stacks_push(sets, branch.under, branch.top);
}

StackSet stacks_with_top(StackSets *sets, StackSet set, Word item) {
    for (; set != NO_STACKS; set = first_branch(sets, set).others, sets->visits++)
        if (first_branch(sets, set).top == item)
            return only_first_branch(sets, set);
    return NO_STACKS;
}

StackSet stacks_without_top(StackSets *sets, StackSet set, Word item) {
    StackSet lesser = NO_STACKS;
    for (; set != NO_STACKS && first_branch(sets, set).top < item; set = first_branch(sets, set).others)
        lesser = stacks_unite(sets, lesser, only_first_branch(sets, set));
    bool has_item = set != NO_STACKS && first_branch(sets, set).top == item;
    return stacks_unite(sets, lesser, has_item ? first_branch(sets, set).others : set);
}

StackSet stacks_pop(StackSets *sets, StackSet set) {
    StackSet under = NO_STACKS;
    for (; set != NO_STACKS; set = first_branch(sets, set).others)
        under = stacks_unite(sets, under, first_branch(sets, set).under);
    return under;
}

uint64_t stack_sets_bytes(const StackSets *sets) {
    return sets->branches.capacity * sizeof(Branch) + sets->unions.capacity * sizeof(Word) +
           bytes_of_index(&sets->hashes) + bytes_of_index(&sets->operands) +
           sets->pending.capacity * sizeof(PendingUnion);
}

void stack_sets_free(StackSets *sets) {
    ARRAY_FREE(sets->branches);
    index_free(&sets->hashes);
    index_free(&sets->operands);
    ARRAY_FREE(sets->unions);
    ARRAY_FREE(sets->pending);
}
