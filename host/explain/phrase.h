/* Operations in words. Nothing here is escaped, and values are cut short if they are long. */
#ifndef EXPLAIN_PHRASE_H
#define EXPLAIN_PHRASE_H

#include "explain/excerpt.h"
#include "explain/position.h"
#include "explain/string_list.h"

void phrase_call(const Rules *rules, const Operation *operation, Text *text); /* cas [1 2] */
bool has_result(const Rules *rules, const Operation *operation);
/* The model's own words for an operation and its result. False if it has none. */
bool phrase_as_described(const Rules *rules, const Operation *operation, Text *text);
void phrase_operation(const Rules *rules, const Operation *operation, const char *arrow,
                      Text *text); /* read -> 2 */

/* "process 0, lines 3-4", or only the lines if the source names no process. */
void phrase_origin(const Rechecker *rechecker, const Operation *operation, Text *text);
void phrase_mention(const Rechecker *rechecker, OperationId id,
                    Text *text);                                 /* write 2 (process 0, lines 3-4) */
void phrase_count(uint64_t count, const char *noun, Text *text); /* 3 operations */

/* One of a vector of states. If it has more than `longest` bytes, it is cut to its two ends and the place
 * where it first differs from its neighbour. */
void phrase_state(const Rules *rules, Value states, size_t index, size_t longest, Text *text);

/* What was done to an entry to shrink the history, or "". */
const char *phrase_changes(const ExcerptEntry *entry);
/* What a history is when it meets the condition: "linearizable". */
const char *phrase_condition(Condition condition);

#endif
