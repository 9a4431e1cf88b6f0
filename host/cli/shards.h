/* Merges result files. Their run records tell which are shards of one run, and whether all of its shards are
 * there. */
#ifndef CLI_SHARDS_H
#define CLI_SHARDS_H

#include "cli/report.h"

/* Passes the results in the files that `arguments` names to the report. `*is_complete` becomes false if some
 * are missing. Returns false if there is no going on. */
bool merge_results(const Arguments *arguments, Report *report, bool *is_complete);

#endif
