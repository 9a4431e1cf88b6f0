#include "cli/text_results.h"

#include "cli/result_text.h"
#include "cli/terminal.h"

enum { FEW_HISTORIES = MANY_HISTORIES - 1, WARNINGS_SHOWN = 10, PROBLEMS_SHOWN = 10 };

void text_results_add_warnings(TextResults *results, const linsweep_result *result) {
    for (size_t i = 0; i < result->warning_count; i++) {
        if (results->verbose) {
            inform("warning: %s: %s", result->history, result->warnings[i]);
        } else if (results->warning_count++ < WARNINGS_SHOWN) {
            text_add(&results->warnings, "linsweep: warning: ");
            escape_add(&results->warnings, ESCAPE_TERMINAL, result->history);
            text_add(&results->warnings, ": ");
            escape_add(&results->warnings, ESCAPE_TERMINAL, result->warnings[i]);
            text_add(&results->warnings, "\n");
        }
    }
}

void text_results_add_problems(TextResults *results, const linsweep_result *result) {
    text_results_add_warnings(results, result);
    if ((result->verdict != LINSWEEP_ERROR && !result->unknown_count) ||
        (!results->verbose && results->problem_count++ >= PROBLEMS_SHOWN))
        return;
    linsweep_result undecided = *result;
    undecided.invalid_count = 0;
    undecided.verdict = result->unknown_count ? LINSWEEP_UNKNOWN : result->verdict;
    Text line = {0};
    add_result(&line, &undecided, false);
    progress_hide();
    fputs(text_string(&line), stderr);
    text_free(&line);
}

/* Writes one of the two held forms, and drops both. */
static void release(TextResults *results, const Text *held) {
    text_append(&results->lines->pending, held->bytes, held->length);
    results->lines->pending.failed |= held->failed;
    text_clear(&results->held_all);
    text_clear(&results->held_not_valid);
}

void text_results_add(TextResults *results, const linsweep_result *result) {
    bool valid = result->verdict == LINSWEEP_VALID;
    text_results_add_warnings(results, result);
    if (!results->verbose && ++results->seen <= FEW_HISTORIES) {
        add_result(&results->held_all, result, results->colour);
        if (!valid)
            add_result(&results->held_not_valid, result, results->colour);
        return;
    }
    if (results->seen == FEW_HISTORIES + 1)
        release(results, &results->held_not_valid);
    if (!valid || results->verbose)
        add_result(&results->lines->pending, result, results->colour);
}

void text_results_release(TextResults *results) { release(results, &results->held_all); }

void text_results_print_warnings(const TextResults *results) {
    if (results->problem_count > PROBLEMS_SHOWN)
        inform(
            "%s unknown or in error; --verbose gives them all",
            counted(results->problem_count - PROBLEMS_SHOWN, "more history is", "more histories are").text);
    fputs(text_string(&results->warnings), stderr);
    if (results->warning_count > WARNINGS_SHOWN)
        inform("%s; --verbose or --json gives them all",
               counted(results->warning_count - WARNINGS_SHOWN, "more warning", "more warnings").text);
}

void text_results_free(TextResults *results) {
    text_free(&results->held_all);
    text_free(&results->held_not_valid);
    text_free(&results->warnings);
}
