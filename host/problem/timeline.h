/* A problem's calls and returns, in the order in which they happened. */
#ifndef PROBLEM_TIMELINE_H
#define PROBLEM_TIMELINE_H

#include "problem/problem.h"

/* A moment is twice an entry's index, plus one for its return. A zeroed timeline can be filled, and filled
 * again. */
typedef struct {
    Words endpoints;
    ARRAY(uint64_t) heap;
} Timeline;

static inline Word endpoint_entry(Word moment) { return moment >> 1; }
static inline Word endpoint_returns(Word moment) { return moment & 1; }

static inline Time entry_return(const Entry *entry) {
    return entry->due | -(Time)(entry->kind == ENTRY_CRASHED);
}
static inline bool entry_returns(const Entry *entry) { return entry_return(entry) != TIME_NEVER; }

/* Ends with the last return. A call comes before a return at the same time. False without memory. */
bool timeline_fill(Timeline *timeline, const Problem *problem);
void timeline_free(Timeline *timeline);

#endif
