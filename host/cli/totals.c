#include "cli/totals.h"

#include "base/escape.h"
#include "cli/result_text.h"
#include "cli/terminal.h"

void totals_add(Totals *totals, const linsweep_result *result) {
    totals->histories++;
    totals->operations += result->operations;
    totals->warned += result->warning_count > 0;
    totals->verdicts[result->verdict]++;
    totals_note_time(totals, result->history, result->seconds);
}

void totals_note_time(Totals *totals, const char *history, double seconds) {
    size_t place = SLOWEST_KEPT - 1;
    if (!(seconds > totals->slowest[place].seconds))
        return;
    Text name = totals->slowest[place].history;
    text_clear(&name);
    escape_add(&name, ESCAPE_TERMINAL, history);
    for (; place && seconds > totals->slowest[place - 1].seconds; place--)
        totals->slowest[place] = totals->slowest[place - 1];
    totals->slowest[place] = (SlowHistory){name, seconds};
}

void totals_free(Totals *totals) {
    for (size_t i = 0; i < SLOWEST_KEPT; i++)
        text_free(&totals->slowest[i].history);
}

int totals_exit_status(const Totals *totals, bool complete) {
    if (totals->verdicts[LINSWEEP_INVALID])
        return EXIT_INVALID;
    if (totals->verdicts[LINSWEEP_ERROR] || !complete)
        return EXIT_ERROR;
    return totals->verdicts[LINSWEEP_UNKNOWN] ? EXIT_UNKNOWN : EXIT_VALID;
}

void totals_describe(const Totals *totals, Text *text, bool colour) {
    text_format(text, "%s, %s", counted(totals->histories, "history", "histories").text,
                counted(totals->operations, "operation", "operations").text);
    const char *separator = ": ";
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        const char *name = verdict_name(verdict);
        uint64_t count = totals->verdicts[verdict];
        if (!count)
            continue;
        text_add(text, separator);
        add_coloured(text, counted(count, name, verdict == LINSWEEP_ERROR ? "errors" : name).text, verdict,
                     colour);
        separator = ", ";
    }
}
