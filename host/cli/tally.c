#include "cli/tally.h"

#include "base/escape.h"
#include "cli/result_text.h"
#include "cli/terminal.h"

void tally_add(Tally *tally, const linsweep_result *result) {
    tally->histories++;
    tally->operations += result->operations;
    tally->warned += result->warning_count > 0;
    tally->verdicts[result->verdict]++;
    tally_time(tally, result->history, result->seconds);
}

void tally_time(Tally *tally, const char *history, double seconds) {
    size_t place = SLOWEST_KEPT - 1;
    if (!(seconds > tally->slowest[place].seconds))
        return;
    Text name = tally->slowest[place].history;
    text_clear(&name);
    escape_add(&name, ESCAPE_TERMINAL, history);
    for (; place && seconds > tally->slowest[place - 1].seconds; place--)
        tally->slowest[place] = tally->slowest[place - 1];
    tally->slowest[place] = (SlowHistory){name, seconds};
}

void tally_free(Tally *tally) {
    for (size_t i = 0; i < SLOWEST_KEPT; i++)
        text_free(&tally->slowest[i].history);
}

int tally_exit_status(const Tally *tally, bool complete) {
    if (tally->verdicts[LINSWEEP_INVALID])
        return EXIT_INVALID;
    if (tally->verdicts[LINSWEEP_ERROR] || !complete)
        return EXIT_ERROR;
    return tally->verdicts[LINSWEEP_UNKNOWN] ? EXIT_UNKNOWN : EXIT_VALID;
}

void tally_describe(const Tally *tally, Text *text, bool colour) {
    text_format(text, "%s, %s", counted(tally->histories, "history", "histories").text,
                counted(tally->operations, "operation", "operations").text);
    const char *separator = ": ";
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        const char *name = verdict_name(verdict);
        uint64_t count = tally->verdicts[verdict];
        if (!count)
            continue;
        text_add(text, separator);
        add_coloured(text, counted(count, name, verdict == LINSWEEP_ERROR ? "errors" : name).text, verdict,
                     colour);
        separator = ", ";
    }
}
