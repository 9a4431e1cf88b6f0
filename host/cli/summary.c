/* The summary and triage commands. Both merge result files and can write the same page. Triage also checks
 * histories, and prints the kinds of failure in place of the results. */
#include "base/clock.h"
#include "cli/check.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/shards.h"
#include "cli/terminal.h"
#include "cli/triage/inputs.h"
#include "cli/triage/listing.h"
#include "cli/triage/reread.h"
#include "cli/triage/runs.h"

static bool find_kinds(Report *report) {
    progress_hide();
    return complete_failures(report->failures) && failures_group(report->failures);
}

static bool write_page(Report *report) {
    return !report->page || summary_page_write(report->page, report->failures, &report->totals,
                                               report->arguments->values[OPTION_HTML]);
}

int run_summary(const Arguments *arguments) {
    interrupt_watch(NULL);
    Report report;
    Failures failures = {0};
    SummaryPage page = {0};
    bool has_page = arguments->values[OPTION_HTML], is_complete = true;
    bool ok = report_open_with(&report, arguments, clock_seconds(), has_page ? &failures : NULL,
                               has_page ? &page : NULL);
    if (has_page && arguments->values[OPTION_JSON])
        keep_output_to_results(&report);
    ok = ok && merge_results(arguments, &report, &is_complete) &&
         (!has_page || (find_kinds(&report) && write_page(&report)));
    summary_page_free(&page);
    failures_free(&failures);
    return report_close(&report, ok && is_complete, NULL);
}

static bool list_kinds(Report *report) {
    const char *const *values = report->arguments->values;
    return values[OPTION_JSON] ? list_kinds_as_json(report->failures, &report->out)
                               : list_kinds_as_text(report->failures, values[OPTION_VERBOSE],
                                                    report->text.colour, &report->out);
}

/* `checker` is NULL if there are only result files. A run that ends early still shows what it has found. */
static bool triage(Report *report, const TriageInputs *inputs, linsweep_checker *checker) {
    bool is_complete = !checker || check_into(report, checker);
    if (report->file.refused || (!is_complete && !report->totals.histories))
        return false;
    if (!is_complete && report->page)
        summary_page_add_gap(report->page, "the run ended before every history was checked");
    if (interrupted()) {
        if (failures_group(report->failures))
            list_kinds(report);
        return false;
    }
    return (!inputs->results.paths.count || merge_results(&inputs->results, report, &is_complete)) &&
           find_kinds(report) && list_kinds(report) && write_page(report) && is_complete;
}

int run_triage(const Arguments *arguments) {
    double started = clock_seconds();
    TriageInputs inputs;
    linsweep_checker *checker =
        sort_inputs(arguments, &inputs) ? checker_open(&inputs.histories, true) : NULL;
    Report report;
    Failures failures = {0};
    SummaryPage page = {0};
    int status = EXIT_ERROR;
    if (checker && begin_own_run(&failures, &inputs.histories)) {
        bool has_histories = inputs.histories.paths.count;
        bool ok = report_open_with(&report, &inputs.histories, started, &failures,
                                   arguments->values[OPTION_HTML] ? &page : NULL);
        if (arguments->values[OPTION_JSON])
            keep_output_to_results(&report);
        ok = ok && triage(&report, &inputs, has_histories ? checker : NULL);
        interrupt_watch(
            checker); /* again. It lasts until the process ends, as freeing it would wait for its drivers */
        status = report_close(&report, ok, has_histories ? linsweep_checker_stats(checker) : NULL);
    }
    summary_page_free(&page);
    failures_free(&failures);
    inputs_free(&inputs);
    return status;
}
