/* Which writes an operation could have seen, judging by order alone.
 *
 * An operation sees the last write to a cell. That cannot be a write that it precedes. Nor can it be one that
 * precedes an overwriter: a completed write to the cell which itself precedes the operation. Any other write
 * of the right value is a possible source. */
#ifndef EXPLAIN_WRITES_H
#define EXPLAIN_WRITES_H

#include "explain/excerpt.h"

typedef struct {
    uint32_t list;
    uint32_t effect; /* an index among the effects */
    Time latest_end; /* of the writes in its list, up to here */
} IndexedWrite;

/* Lists of writes, each in order of call: all those to a cell, and those of each value to it; and of both
 * kinds, one list of completed writes and one of crashed. Start with a zeroed struct; filling it again reuses
 * its memory.
 */
typedef struct {
    const Rechecker *rechecker; /* for its deadline */
    const Effects *effects;
    Index cells, lists;
    ARRAY(IndexedWrite) sorted; /* list by list */
    Words starts;               /* where each list begins, and then the number of writes */
} WriteIndex;

/* Leaves out the entries for which `omitted`, which may be NULL, is true. */
bool write_index_fill(Rechecker *rechecker, const Effects *effects, const bool *omitted, WriteIndex *writes);
void write_index_free(WriteIndex *writes);

/* The entry that is the last overwriter for a need, or NONE. Where operations see only what overlaps them,
 * each is its own. */
uint32_t find_overwriter(const WriteIndex *writes, Effect need);

/* A search for the sources of a need, which is met at some time after an overwriter and before an observer
 * ends. The caller sets the first four fields. */
typedef struct {
    uint32_t observer, overwriter;                /* entries; the second may be NONE */
    void (*visit)(void *context, uint32_t entry); /* gets each possible source */
    void *context;

    uint32_t sources;       /* how many there were */
    uint32_t plain_sources; /* how many of those were not crashed operations with needs of their own */
    uint32_t stale;         /* the last write that would have been a source but for the overwriter; or NONE */
    bool misses_older_write; /* the overwriter hides some write */
} SourceQuery;

/* It stops short once the rechecker cannot go on, and then its answers mean nothing. */
void find_sources(const WriteIndex *writes, Effect need, SourceQuery *query);

#endif
