/* The HTML page of `summary --html`. Its size is bounded, however many results there are. A zeroed page is
 * empty. */
#ifndef CLI_SUMMARY_PAGE_H
#define CLI_SUMMARY_PAGE_H

#include "cli/totals.h"

enum { MOST_GROUPS = 16 }; /* per verdict; the last takes all the rest */

/* Results that went wrong in the same way. */
typedef struct {
    Text title;
    uint64_t count, shown;
    Text rows; /* of those shown, as HTML */
} ResultGroup;

typedef struct {
    ResultGroup groups[VERDICT_COUNT]
                      [MOST_GROUPS]; /* valid results are not listed, so their row holds the warnings */
    Text gaps;
    Text title; /* scratch */
} SummaryPage;

void summary_page_add(SummaryPage *page, const linsweep_result *result);

/* A reason why the results are incomplete. */
void summary_page_add_gap(SummaryPage *page, const char *gap);

bool summary_page_write(SummaryPage *page, const Totals *totals, const char *path);
void summary_page_free(SummaryPage *page);

#endif
