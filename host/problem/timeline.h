/* A problem's calls and returns, in the order in which they happened. */
#ifndef PROBLEM_TIMELINE_H
#define PROBLEM_TIMELINE_H

#include "problem/problem.h"

/* A zeroed timeline is empty. Filling it again reuses its memory. */
typedef struct {
    Words endpoints;
    ARRAY(uint64_t) heap; /* scratch space */
} Timeline;

/* An endpoint is twice an entry's index for its call, and one more for its return. */
static inline Word endpoint_entry(Word endpoint) { return endpoint >> 1; }
static inline bool endpoint_returns(Word endpoint) { return endpoint & 1; }

static inline Time entry_return(const Entry *entry) {
    return entry->kind == ENTRY_CRASHED ? TIME_NEVER : entry->due;
}
static inline bool entry_returns(const Entry *entry) { return entry_return(entry) != TIME_NEVER; }

/* The timeline ends with the last return, since later calls cannot matter. At equal times calls come before
 * returns, and otherwise entries keep their order. False without memory. */
bool timeline_fill(Timeline *timeline, const Problem *problem);
void timeline_free(Timeline *timeline);

#endif
