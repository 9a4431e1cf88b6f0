/* Sends a run's results everywhere that they go: standard output, the result file, the JUnit report and
 * the totals. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/junit.h"
#include "cli/result_file.h"
#include "cli/summary_page.h"
#include "cli/text_results.h"

/* The last shows only the errors and what is unknown, and those on standard error. */
typedef enum { SHOW_TEXT, SHOW_JSON, SHOW_NOTHING, SHOW_PROBLEMS } OutputStyle;

typedef struct {
    const Arguments *arguments;
    OutputStyle style; /* on standard output */
    bool interactive;
    LineWriter out;
    TextResults text;
    ResultFile file;
    Junit junit;
    Totals totals;
    Failures *failures; /* either may be NULL */
    SummaryPage *page;
    uint64_t omitted_histories, omitted_operations; /* of the library's, counted in `totals` so far */
    ARRAY(char) line;
    double started;
    bool opened;
    bool is_to_stop; /* under --fail-fast, an invalid history has come */
} Report;

/* `started` is a time from clock_seconds. Close a report even if opening it failed. */
bool report_open(Report *report, const Arguments *arguments, double started);
/* The same, for a report that also adds each result to these, which the caller keeps. */
bool report_open_with(Report *report, const Arguments *arguments, double started, Failures *failures,
                      SummaryPage *page);

/* These have the form of a listener's callbacks, with the report as their context. */
bool report_result(void *context, const linsweep_result *result);
bool report_progress(void *context, const linsweep_stats *stats);
bool report_skip(void *context, uint64_t ordinal, const char *history);

/* A driver writes a model's printf to standard output, where it would spoil the JSON. After this, the results
 * keep that file under another descriptor, and the driver gets standard error. */
void keep_output_to_results(Report *report);

/* Prints the closing summary and returns the exit status. `complete` says that every history has its result.
 * `stats` is NULL if no checker ran. */
int report_close(Report *report, bool complete, const linsweep_stats *stats);

#endif
