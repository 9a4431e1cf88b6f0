/* Cites where events are in their source: by line, or by record where lines would not tell them apart, and
 * with the file if the history was merged from several. Nothing here is escaped. */
#ifndef EXPLAIN_POSITION_H
#define EXPLAIN_POSITION_H

#include "history/history.h"

bool cites_lines(const History *history);
const char *position_unit(const History *history); /* "line" or "event" */

void phrase_position(const History *history, Time time, Text *text); /* line 57 of a.jsonl */
void phrase_lines(const History *history, const Operation *operation,
                  Text *text); /* lines 57-58 of a.jsonl */
/* For a table, under a heading that gives the unit: a.jsonl:57-58. A long path loses its beginning. */
void phrase_positions(const History *history, const Operation *operation, Text *text);

#endif
