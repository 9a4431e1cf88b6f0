/* What each event of an agenda does to a queue or a stack, and which additions and removals could match. */
#ifndef SOLVE_ORDERING_ITEM_USES_H
#define SOLVE_ORDERING_ITEM_USES_H

#include "solve/ordering/search.h"

typedef struct {
    Word event;
    AccessKind kind; /* not a drain, which is removals and then an empty result */
    Word object;
    Word value; /* ANY_ITEM for a crashed removal, and for an empty result */
    Word group; /* of the uses with this object and value */
    Word next;  /* the group's next use of this kind, or NONE */
} ItemUse;

enum { ANY_ITEM = 0 };

typedef struct {
    Word first_add, first_removal;
    int64_t surplus; /* its additions, less its removals */
} ItemGroup;

/* Start with it zeroed. */
typedef struct {
    /* First the initial items, in order, whose event is the start. Then one for each other event. */
    ARRAY(ItemUse) uses;
    Word initial_count;
    Index group_keys; /* group i has the crashed removals of object i */
    ARRAY(ItemGroup) groups;
    ARRAY(Time) latest_due; /* by item of the agenda: of the completed ones up to it */
} ItemUses;

/* Does what the `open` of OrderingRules must. It needs closing even if it fails, as it does if many drains
 * have crashed. */
bool item_uses_open(ItemUses *uses, Ordering *ordering);
void item_uses_close(ItemUses *uses);

static inline Word use_of_event(const ItemUses *uses, Word event) {
    return uses->initial_count + event - FIRST_EVENT;
}

/* A time by which all that could come before an event has completed. Until then the result of one of those is
 * not known, and it might have removed any item. */
Time item_uses_settled(const ItemUses *uses, const Ordering *ordering, Word event);

/* These two are a Chooser's `list`. The first gives the additions whose item a removal or a peek may have
 * found. The second gives the removals that may have taken an addition's item, and NONE if it may stay. */
bool item_uses_list_sources(const ItemUses *uses, Ordering *ordering, Word finder);
bool item_uses_list_removals(const ItemUses *uses, Ordering *ordering, Word add);

#endif
