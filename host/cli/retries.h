/* The unknown results that a resumed run checks again, because it has more of what they ran out of.
 *
 * Their new lines are held until they have all come. The result file is then copied with those lines in the
 * place of the old, and the copy takes its name. So however the run ends, the file has one line for each
 * history, in order. */
#ifndef CLI_RETRIES_H
#define CLI_RETRIES_H

#include "base/array.h"
#include "base/text.h"
#include "linsweep.h"

typedef struct {
    uint64_t ordinal;
    uint64_t offset; /* of its old line in the file */
    uint64_t digest; /* of its name */
} Retry;

/* Start with it zeroed, and set the first two fields. */
typedef struct {
    bool has_more_time, has_more_memory;
    ARRAY(Retry) list; /* in order */
    size_t answered;   /* so many have a new line */
    Text lines;        /* those lines, until they are written */
} Retries;

bool is_worth_retrying(const Retries *retries, const linsweep_result *earlier);
bool retries_have(const Retries *retries, uint64_t ordinal);

static inline bool retries_are_pending(const Retries *retries) {
    return retries->answered < retries->list.count;
}

/* Replaces the file at `path`, keeping its time and permissions. Returns a descriptor that appends to the new
 * file and has it locked, or -1. */
int retries_write(Retries *retries, const char *path);
void retries_free(Retries *retries);

#endif
