/* Operations in words. Nothing here is escaped, and values are cut short if they are long. */
#ifndef EXPLAIN_PHRASE_H
#define EXPLAIN_PHRASE_H

#include "explain/excerpt.h"

#include <string.h>

/* A list of strings, end to end, each with a closing NUL. */
typedef Text Remarks;

static inline void remark_end(Remarks *remarks) { text_append(remarks, "", 1); }

/* The first if `remark` is NULL, else the one after it; NULL past the last. */
static inline const char *remark_after(const Remarks *remarks, const char *remark) {
    size_t at = remark ? (size_t)(remark - remarks->bytes) + strlen(remark) + 1 : 0;
    return at < remarks->length && !remarks->failed ? remarks->bytes + at : NULL;
}

void phrase_call(const Rules *rules, const Operation *operation, Text *text); /* cas [1 2] */
bool has_result(const Rules *rules, const Operation *operation);
void phrase_operation(const Rules *rules, const Operation *operation, const char *arrow,
                      Text *text); /* read -> 2 */

const char *position_unit(const History *history); /* "line", or "event" where the source has no lines */
int64_t position_of(const History *history, Time time);
void phrase_positions(const History *history, const Operation *operation, Text *text); /* 57-58 */
void phrase_lines(const History *history, const Operation *operation, Text *text);     /* lines 57-58 */

void phrase_mention(const Inquiry *inquiry, Locus place, Text *text); /* write 2 (process 0, lines 3-4) */
void phrase_count(uint64_t count, const char *noun, Text *text);      /* 3 operations */

/* What was done to a part to shrink the history, or "". */
const char *phrase_changes(const Part *part);
/* What a history is when it meets the condition: "linearizable". */
const char *phrase_condition(Condition condition);

#endif
