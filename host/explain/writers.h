/* Whose writes an operation could have seen, judging by order alone.
 *
 * An operation sees the last write to a cell. That is never one that it precedes, nor one that precedes a
 * shield: a completed write to the cell that precedes the operation. */
#ifndef EXPLAIN_WRITERS_H
#define EXPLAIN_WRITERS_H

#include "explain/footprint.h"

typedef struct {
    uint32_t list, touch;
    Time reach; /* the latest end in its list, up to here */
} Writer;

/* Lists of writers in order of call: those of a cell, and those of one value in it; completed and crashed. */
typedef struct {
    const Inquiry *inquiry;
    const Excerpt *excerpt;
    const Footprints *footprint;
    Family family;
    Index cells, lists;
    ARRAY(Writer) entries;
    Words starts; /* where each list begins, and then the number of entries */
} Writers;

/* Leaves out the parts for which `omitted`, which may be NULL, is true. Reuses the memory of `writers`. */
bool writers_index(Inquiry *inquiry, const Excerpt *excerpt, const Footprints *footprint, const bool *omitted,
                   Writers *writers);
void writers_free(Writers *writers);

/* The part that is the latest shield for a need, or NONE. */
uint32_t find_shield(const Writers *writers, Touch need);

/* A look for writers of what is needed, at some moment between a shield and an observer. */
typedef struct {
    uint32_t observer, shield;
    void (*visit)(void *context, uint32_t part); /* gets each possible source */
    void *context;

    uint32_t sources;       /* how many there were */
    uint32_t plain_sources; /* how many of those were not crashed operations with needs of their own */
    uint32_t origin;        /* the last writer that the shield hides, or NONE */
    bool eclipsed;          /* the shield hides some writer */
} Lookup;

void find_sources(const Writers *writers, Touch need, Lookup *lookup);

/* Whether a write could be, or be part of, what is needed. */
bool could_supply(const Writers *writers, Touch write, Touch need);

#endif
