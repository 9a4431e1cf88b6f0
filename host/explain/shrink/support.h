/* Dropping operations without inventing a violation.
 *
 * Delete a write, and the read that saw it fails for a reason that the history never had. So an operation can
 * go only if nothing that stays could have observed it. The shrinker marks the entries that it wants, and
 * gets those with their support: all that they could have observed, all that those could have, and so on. Any
 * order that explains an excerpt then also explains what is left of it.
 *
 * How support is found depends on the model's kind of state: cells.c, items.c, or for an opaque one
 * support.c. */
#ifndef EXPLAIN_SHRINK_SUPPORT_H
#define EXPLAIN_SHRINK_SUPPORT_H

#include "explain/writes.h"

/* The operations on one item of a container, between two times when the container certainly lacks it. */
typedef struct {
    uint32_t object;
    uint32_t last_effect; /* the others follow by `earlier_effect` */
    uint32_t previous;    /* the same item's lifetime before this one, or NONE */
    int64_t balance;      /* additions less completed removals */
    Time begin, end;
    bool kept;
} ItemLifetime;

/* The last two become the entry's fields of the same names. */
enum { MARK_KEPT = 1 << 0, MARK_MISSES_OLDER_WRITE = 1 << 1, MARK_EVIDENCE = 1 << 2 };

/* Start with a zeroed struct; preparing it again reuses its memory. */
typedef struct {
    Rechecker *rechecker;
    const Excerpt *excerpt;
    StateKind state;
    Effects effects;
    ARRAY(uint8_t) marks; /* by entry */
    Words pending;        /* kept entries whose own support is still to be found */

    /* Twins are crashed entries that do the same. An earlier twin can serve wherever a later one could, so
     * only as many are kept as are needed, from the first on. Both arrays are by entry. */
    Words next_twin;
    ARRAY(bool) is_later_twin;

    /* For cells. */
    WriteIndex writes;
    Word need_count;  /* needs supported so far, which numbers the one in hand */
    Words spare_twin; /* by first twin: the next one to keep */
    Words visits;     /* by first twin: the last need that reached it */
    Words chain;      /* crashed sources of the need in hand, whose own needs are still to be supported */

    /* For items. */
    ARRAY(ItemLifetime) lifetimes;
    Words lifetime_of, earlier_effect; /* by effect */
} Support;

/* The excerpt must stay in place, and change only in what it wants, until the next call. */
bool support_prepare(Rechecker *rechecker, const Excerpt *excerpt, Support *support);
void support_free(Support *support);

/* Gives the wanted entries that are outside [from, to), with their support. False without time or memory. */
bool support_without(Support *support, size_t from, size_t to, Excerpt *result);

/* True if support_without is certain to keep all of [from, to). It is quick, and spares a long history with
 * an opaque state the full work for every chunk. */
bool support_surely_keeps(const Support *support, size_t from, size_t to);

/* ---- For cells.c and items.c ---- */

static inline void support_keep(Support *support, uint32_t entry) {
    assert(entry < support->excerpt->count);
    if (!(support->marks.items[entry] & MARK_KEPT))
        support->pending.items[support->pending.count++] = entry;
    support->marks.items[entry] |= MARK_KEPT;
}

/* Takes a pending entry. False when there is none, or no time. */
bool support_next(Support *support, uint32_t *entry);

void support_by_cells(Support *support);
bool find_lifetimes(Support *support);
void support_by_items(Support *support);

#endif
