/* Dropping operations without inventing a violation.
 *
 * An operation can go only if nothing that stays could have observed it. So the shrinker says which parts it
 * wants, and gets those with their support: all that they could have observed, and all that that could have.
 * Whatever order explains an excerpt then also explains what is left of it. */
#ifndef EXPLAIN_SHRINK_SUPPORT_H
#define EXPLAIN_SHRINK_SUPPORT_H

#include "explain/writers.h"

/* The operations on one item of a container, between two moments when the container surely lacks it. */
typedef struct {
    uint32_t object, last_touch, previous;
    int64_t balance; /* additions less completed removals */
    Time begin, end;
    bool kept;
} Episode;

enum { MARK_KEPT = 1 << 0, MARK_ECLIPSED = 1 << 1, MARK_TESTIFIES = 1 << 2 };

/* A zeroed one can be prepared, and prepared again. */
typedef struct {
    Inquiry *inquiry;
    const Excerpt *excerpt;
    Family family;
    Footprints footprint;

    /* Twins are crashed parts that do the same. The earliest serve wherever later ones could. */
    Words next_twin;
    ARRAY(bool) is_later_twin;

    Writers writers;          /* cells */
    Words spare_twin, visits; /* by first twin: the next one to keep, and the last need that reached it */
    Words chain;
    Word need_count;

    ARRAY(Episode) episodes;         /* containers */
    Words episode_of, earlier_touch; /* by touch */

    ARRAY(uint8_t) marks; /* by part */
    Words pending;        /* kept parts whose own support is still to be found */
} Support;

/* The excerpt must stay in place, and change only in what it wants, until the next call. */
bool support_prepare(Inquiry *inquiry, const Excerpt *excerpt, Support *support);
void support_free(Support *support);

/* Gives the wanted parts that are outside [from, to), with their support. False without time or memory. */
bool support_without(Support *support, size_t from, size_t to, Excerpt *result);

/* A quick look, which spares long histories of unknown models a full one for every chunk. */
bool support_surely_keeps(const Support *support, size_t from, size_t to);

/* ---- For the families ---- */

static inline void support_keep(Support *support, uint32_t part) {
    if (!(support->marks.items[part] & MARK_KEPT))
        support->pending.items[support->pending.count++] = part;
    support->marks.items[part] |= MARK_KEPT;
}

/* Takes a pending part. False when there is none, or no time. */
bool support_next(Support *support, uint32_t *part);

void support_by_cells(Support *support);
bool find_episodes(Support *support);
void support_by_items(Support *support);

#endif
