#include "cli/report.h"

#include "base/clock.h"
#include "base/escape.h"
#include "cli/interrupt.h"
#include "cli/stats.h"
#include "cli/terminal.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* How long someone at a terminal is kept waiting to learn whether the histories are few. */
static const double LONGEST_HOLD_SECONDS = 0.5;

static bool count_result(void *context, const linsweep_result *result) {
    Report *report = context;
    totals_add(&report->totals, result);
    if (result->verdict == LINSWEEP_INVALID)
        interrupt_note_invalid();
    if (report->page)
        summary_page_add(report->page, result);
    return (!report->failures || failures_add(report->failures, result)) &&
           (!report->junit.path || junit_add(&report->junit, result));
}

/* Under --strict an earlier run's warnings decide the exit status, so they are shown again. */
static bool count_earlier(void *context, const linsweep_result *result) {
    Report *report = context;
    if (report->totals.strict)
        text_results_add_warnings(&report->text, result);
    return count_result(report, result);
}

bool report_open(Report *report, const Arguments *arguments, double started) {
    return report_open_with(report, arguments, started, NULL, NULL);
}

bool report_open_with(Report *report, const Arguments *arguments, double started, Failures *failures,
                      SummaryPage *page) {
    const char *const *values = arguments->values;
    *report = (Report){
        .arguments = arguments,
        .style = arguments->command == FOR_TRIAGE ? SHOW_PROBLEMS
                 : values[OPTION_JSON]            ? SHOW_JSON
                                                  : SHOW_TEXT,
        .interactive = is_terminal(STDOUT_FILENO),
        .out = line_writer_new(STDOUT_FILENO, "standard output"),
        .text = {.lines = &report->out,
                 .colour = wants_colour(STDOUT_FILENO),
                 .verbose = values[OPTION_VERBOSE]},
        .totals = {.strict = values[OPTION_STRICT]},
        .failures = failures,
        .page = page,
        .started = started,
    };
    if (values[OPTION_RESUME] && !values[OPTION_OUTPUT])
        return complain("--resume needs --output");
    report->opened =
        (!values[OPTION_JUNIT] || junit_open(&report->junit, values[OPTION_JUNIT], values[OPTION_STRICT])) &&
        (!values[OPTION_OUTPUT] ||
         result_file_open(&report->file, arguments, count_earlier, report, &report->totals));
    return report->opened;
}

void keep_output_to_results(Report *report) {
    int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (output >= 0 && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0)
        report->out.descriptor = output;
}

static bool add_json(Report *report, const linsweep_result *result) {
    const char *line = result->json;
    size_t length = result->json_length;
    while (!line && (length = linsweep_result_json(result, report->line.items, report->line.capacity)) >=
                        report->line.capacity)
        if (!ARRAY_RESERVE(report->line, length + 1))
            return complain_of_memory();
    line = line ? line : report->line.items;
    if (report->file.path && !result_file_add(&report->file, result->history, line, length))
        return false;
    if (report->style == SHOW_JSON)
        text_append(&report->out.pending, line, length);
    return true;
}

/* It quotes the history, so each line is escaped. */
static void print_trace(const linsweep_result *result) {
    Text text = {0}, line = {0};
    text_add(&text, "the steps for ");
    escape_add(&text, ESCAPE_TERMINAL, result->history);
    text_add(&text, ":");
    for (const char *rest = result->trace; *rest; rest += strcspn(rest, "\n") + 1) {
        text_clear(&line);
        text_append(&line, rest, strcspn(rest, "\n"));
        text_add(&text, "\n  ");
        escape_add(&text, ESCAPE_TERMINAL, text_string(&line));
    }
    progress_hide();
    fprintf(stderr, "%s\n", text_string(&text));
    text_free(&text);
    text_free(&line);
}

bool report_result(void *context, const linsweep_result *result) {
    Report *report = context;
    if (report->is_to_stop)
        return false;
    if (result->trace)
        print_trace(result);
    bool added = !(report->style == SHOW_JSON || report->file.path) || add_json(report, result);
    if (report->file.refused || !count_result(report, result) || !added)
        return false;
    if (report->style == SHOW_NOTHING && !report->arguments->values[OPTION_JSON])
        text_results_add_warnings(&report->text, result);
    if (report->style == SHOW_TEXT)
        text_results_add(&report->text, result);
    if (report->style == SHOW_PROBLEMS)
        text_results_add_problems(&report->text, result);
    if (report->interactive && report->out.pending.length)
        progress_hide();
    report->is_to_stop = result->verdict == LINSWEEP_INVALID && report->arguments->values[OPTION_FAIL_FAST];
    return line_writer_flush_if_full(&report->out);
}

static void count_omitted(Report *report, const linsweep_stats *stats) {
    uint64_t more = stats->omitted_histories - report->omitted_histories;
    report->totals.histories += more;
    report->totals.verdicts[LINSWEEP_VALID] += more;
    report->totals.operations += stats->omitted_operations - report->omitted_operations;
    report->omitted_histories = stats->omitted_histories;
    report->omitted_operations = stats->omitted_operations;
}

bool report_progress(void *context, const linsweep_stats *stats) {
    Report *report = context;
    count_omitted(report, stats);
    double elapsed = clock_seconds() - report->started;
    if (report->interactive && elapsed > LONGEST_HOLD_SECONDS)
        text_results_release(&report->text);
    if (report->interactive && report->out.pending.length)
        progress_hide();
    if ((report->file.path && !result_file_flush(&report->file, &report->totals)) ||
        !line_writer_flush(&report->out))
        return false;
    progress_show(stats->progress, report->totals.histories - report->file.kept, elapsed);
    return !report->is_to_stop || stats->progress >= 1; /* a run whose last history fails is complete */
}

bool report_skip(void *context, uint64_t ordinal, const char *history) {
    Report *report = context;
    return result_file_has(&report->file, ordinal, history);
}

static void describe_confirmations(const linsweep_stats *stats, Text *line) {
    if (stats->confirmed || stats->unconfirmed)
        text_format(line, "; --verify confirmed %s",
                    counted(stats->confirmed, "invalid object", "invalid objects").text);
    if (stats->unconfirmed)
        text_format(line, ", and %s too large to confirm", counted(stats->unconfirmed, "was", "were").text);
}

static void print_summary(const Report *report, bool complete, const linsweep_stats *stats) {
    double elapsed = clock_seconds() - report->started;
    text_results_print_warnings(&report->text);
    if (stats && stats->notice)
        inform("%s", stats->notice);
    Text line = {0};
    text_add(&line, complete ? "" : "incomplete: ");
    totals_describe(&report->totals, &line, wants_colour(STDERR_FILENO));
    if (stats)
        describe_confirmations(stats, &line);
    if (report->file.kept)
        text_format(&line, "; %s from the earlier run", grouped(report->file.kept).text);
    if (report->file.retries.answered)
        text_format(&line, "; %s checked again",
                    counted(report->file.retries.answered, "unknown one", "unknown ones").text);
    if (stats && stats->device) {
        text_format(&line, " (%.*f s on ", elapsed < 1 ? 3 : 1, elapsed);
        escape_add(&line, ESCAPE_TERMINAL, stats->device);
        text_add(&line, ")");
    }
    fprintf(stderr, "%s\n", text_string(&line));
    text_free(&line);
    if (stats && report->arguments->values[OPTION_STATS])
        print_stats(stats, elapsed, report->arguments->values[OPTION_JSON]);
}

int report_close(Report *report, bool complete, const linsweep_stats *stats) {
    progress_hide();
    if (report->file.path) {
        complete = complete && result_file_confirm(&report->file);
        complete &= result_file_close(&report->file, &report->totals, complete);
    }
    text_results_release(&report->text);
    complete &= line_writer_flush(&report->out);
    if (report->junit.path)
        complete &= junit_close(&report->junit, complete);

    /* The lines of a file that cannot be resumed say nothing about this input. */
    bool started = report->opened && !report->file.refused;
    if (started && (complete || report->totals.histories))
        print_summary(report, complete, stats);
    int status = started ? totals_exit_status(&report->totals, complete) : EXIT_ERROR;
    text_results_free(&report->text);
    totals_free(&report->totals);
    text_free(&report->out.pending);
    ARRAY_FREE(report->line);
    return status;
}
