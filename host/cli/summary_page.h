/* The HTML page of `summary --html` and `triage --html`. It lists every history that is not valid, and some
 * of those with warnings. A zeroed page is empty. */
#ifndef CLI_SUMMARY_PAGE_H
#define CLI_SUMMARY_PAGE_H

#include "cli/folded_rows.h"
#include "cli/totals.h"
#include "cli/triage/failures.h"

enum { MOST_GROUPS = 16 }; /* in a section; the last takes all the rest */

/* Results that went wrong in the same way. */
typedef struct {
    Text title;
    uint64_t count;
    FoldedRows rows; /* of those shown */
} ResultGroup;

typedef struct {
    ResultGroup unknown[MOST_GROUPS], errors[MOST_GROUPS], warnings[MOST_GROUPS];
    Text gaps;
    Text title; /* scratch */
} SummaryPage;

void summary_page_add(SummaryPage *page, const linsweep_result *result);

/* A reason why the results are incomplete. */
void summary_page_add_gap(SummaryPage *page, const char *gap);

bool summary_page_write(SummaryPage *page, const Failures *failures, const Totals *totals, const char *path);
void summary_page_free(SummaryPage *page);

#endif
