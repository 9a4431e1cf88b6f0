/* Sends a run's results everywhere that they go: standard output, the result file, the JUnit report and
 * the totals. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/junit.h"
#include "cli/result_file.h"
#include "cli/text_results.h"

typedef enum { SHOW_TEXT, SHOW_JSON, SHOW_NOTHING } OutputStyle;

typedef struct {
    const Arguments *arguments;
    OutputStyle style; /* on standard output */
    bool interactive;
    LineWriter out;
    TextResults text;
    ResultFile file;
    Junit junit;
    Totals totals;
    uint64_t omitted_histories, omitted_operations; /* of the library's, counted in `totals` so far */
    ARRAY(char) line;
    double started;
    bool opened;
} Report;

/* `started` is a time from clock_seconds. Close a report even if opening it failed. */
bool report_open(Report *report, const Arguments *arguments, double started);

/* These have the form of a listener's callbacks, with the report as their context. */
bool report_result(void *context, const linsweep_result *result);
bool report_progress(void *context, const linsweep_stats *stats);
bool report_skip(void *context, uint64_t ordinal, const char *history);

/* Prints the closing summary and returns the exit status. `complete` says that every history has its result.
 * `stats` is NULL if no checker ran. */
int report_close(Report *report, bool complete, const linsweep_stats *stats);

#endif
