#include "cli/check.h"

#include "base/clock.h"
#include "cli/commands.h"
#include "cli/exit.h"
#include "cli/files.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

#define FAILURES_WITH_HINTS "5" /* and without --explain, with sentences */

/* Asks for no more of the results than the outputs need. */
static bool shape_results(linsweep_options *options, const Arguments *arguments, bool is_check) {
    const char *const *values = arguments->values;
    bool is_triage = is_check && arguments->command == FOR_TRIAGE;
    bool needs_json = is_check && ((values[OPTION_JSON] && !is_triage) || values[OPTION_OUTPUT]);
    bool needs_all =
        !is_check || needs_json || values[OPTION_VERBOSE] || values[OPTION_JUNIT] || values[OPTION_FAIL_FAST];
    bool shows_sentences = is_check && (!values[OPTION_JSON] || values[OPTION_JUNIT] || values[OPTION_HTML]);
    const char *explained = is_triage ? "all" : values[OPTION_EXPLAIN];
    if (explained && linsweep_options_set(options, option_table[OPTION_SENTENCES].name, explained, NULL))
        return complain("--explain takes a count or all, and not '%s'", explained);
    const struct {
        OptionId id;
        const char *value;
    } settings[] = {
        {OPTION_SENTENCES, explained         ? explained
                           : shows_sentences ? FAILURES_WITH_HINTS
                                             : "0"},
        {OPTION_HINTS, shows_sentences ? FAILURES_WITH_HINTS : "0"},
        {OPTION_KINDS, explained ? "true" : "false"},
        {OPTION_PAGE, values[OPTION_HTML] || arguments->command != FOR_EXPLAIN ? "true" : "false"},
        {OPTION_RESULT_JSON, needs_json ? "true" : "false"},
        {OPTION_OMIT_VALID, needs_all ? "never" : TEXT_OF(MANY_HISTORIES)}};
    linsweep_error error;
    for (size_t i = 0; i < LENGTH(settings); i++)
        if (!succeeded(
                linsweep_options_set(options, option_table[settings[i].id].name, settings[i].value, &error),
                &error))
            return false;
    return true;
}

linsweep_checker *checker_open(const Arguments *arguments, bool is_check) {
    interrupt_watch(NULL);
    linsweep_options *options = arguments_options(arguments);
    linsweep_checker *checker = NULL;
    linsweep_error error;
    if (options && shape_results(options, arguments, is_check) &&
        succeeded(linsweep_checker_new(options, &checker, &error), &error))
        interrupt_watch(checker);
    exit_guard();
    linsweep_options_free(options);
    return checker;
}

void checker_close(linsweep_checker *checker) {
    interrupt_watch(NULL);
    linsweep_checker_free(checker);
}

bool finished(linsweep_status status, const linsweep_error *error) {
    if (interrupted())
        return complain("interrupted");
    return status != LINSWEEP_CANCELLED && succeeded(status, error);
}

bool check_into(Report *report, linsweep_checker *checker) {
    const Arguments *arguments = report->arguments;
    linsweep_listener listener = {report, report_result, report_progress,
                                  report->file.earlier.results ? report_skip : NULL};
    linsweep_error error;
    linsweep_status status =
        linsweep_check_paths(checker, arguments->paths.items, arguments->paths.count, &listener, &error);
    if (status == LINSWEEP_CANCELLED && report->is_to_stop)
        inform("--fail-fast stopped the run at an invalid history, and any after it have no verdict");
    /* A shard may be empty, and a resumed run may have nothing left. */
    bool may_be_empty = report->file.earlier.results || is_sharded(arguments);
    if (status == LINSWEEP_BAD_INPUT && may_be_empty && report->totals.histories == report->file.kept)
        status = LINSWEEP_OK;
    return finished(status, &error) &&
           (report->totals.histories || may_be_empty || complain("no history found"));
}

int run_with_checker(const Arguments *arguments, bool is_check, bool (*work)(Report *, linsweep_checker *)) {
    double started = clock_seconds();
    /* The checker comes first, so that a mistyped option does not empty an output file. */
    linsweep_checker *checker = checker_open(arguments, is_check);
    if (!checker)
        return EXIT_ERROR;
    Report report;
    bool complete = report_open(&report, arguments, started);
    if (is_check && arguments->values[OPTION_JSON] && ends_with(argument(arguments, OPTION_MODEL), ".cl"))
        keep_output_to_results(&report);
    complete = complete && work(&report, checker);
    /* The process is about to end, and freeing the checker would wait for its drivers. */
    return report_close(&report, complete, linsweep_checker_stats(checker));
}

int run_check(const Arguments *arguments) {
    return arguments->values[OPTION_FOLLOW] ? run_follow(arguments)
                                            : run_with_checker(arguments, true, check_into);
}
