/* Prints --stats: where a run's time went, and which methods decided its objects. */
#ifndef CLI_STATS_H
#define CLI_STATS_H

#include "linsweep.h"

#include <jansson.h>

/* On standard error, as a table or as one line of JSON. */
void print_stats(const linsweep_stats *stats, double elapsed, bool as_json);

json_t *stats_json(const linsweep_stats *stats, double elapsed); /* NULL without memory */

/* Writes `json` as one line, and frees it. It may be NULL, for want of memory. */
bool print_json_line(json_t *json, FILE *file);

#endif
