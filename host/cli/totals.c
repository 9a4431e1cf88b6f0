#include "cli/totals.h"

#include "base/escape.h"
#include "cli/result_text.h"
#include "cli/terminal.h"

#include <string.h>

static void count_model(Totals *totals, const char *name) {
    ModelCount *model = totals->models, *end = model + MOST_MODELS;
    while (model < end && model->count && strcmp(text_string(&model->name), name) != 0)
        model++;
    if (model < end && !model->count++)
        text_add(&model->name, name);
}

void totals_add(Totals *totals, const linsweep_result *result) {
    totals->histories++;
    totals->operations += result->operations;
    totals->warned += result->warning_count > 0;
    totals->verdicts[result->verdict]++;
    if (result->model)
        count_model(totals, result->model);
    totals_note_time(totals, result->history, result->own_seconds);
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
    for (size_t i = 0; i < MOST_MODELS; i++)
        text_free(&totals->models[i].name);
}

int totals_exit_status(const Totals *totals, bool complete) {
    if (totals->verdicts[LINSWEEP_INVALID])
        return EXIT_INVALID;
    if (totals->verdicts[LINSWEEP_ERROR] || !complete || (totals->strict && totals->warned))
        return EXIT_ERROR;
    return totals->verdicts[LINSWEEP_UNKNOWN] ? EXIT_UNKNOWN : EXIT_VALID;
}

static void describe_models(const Totals *totals, Text *text) {
    for (size_t i = 0; i < MOST_MODELS && totals->models[i].count; i++) {
        text_add(text, i ? ", " : "; --model auto chose ");
        escape_add(text, ESCAPE_TERMINAL, text_string(&totals->models[i].name));
        if (totals->models[i].count < totals->histories)
            text_format(text, " for %s", grouped(totals->models[i].count).text);
    }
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
    describe_models(totals, text);
    if (totals->warned)
        text_format(text, "; %s with warnings%s", grouped(totals->warned).text,
                    totals->strict ? ", which --strict makes an error" : "");
}
