#include "subject.h"

#include "history/builder.h"
#include "history/transfer.h"
#include "input/pack/writer.h"
#include "spelling.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

linsweep_checker *subject_new(Rules rules, Setup setup) {
    Spelling initial = rules.preset ? spell_initial(rules) : (Spelling){""};
    const char *const settings[][2] = {
        {"model", model_names[rules.model]},
        {"condition", condition_names[rules.condition]},
        {"initial", rules.preset ? initial.text : NULL},
        {"nil-reads", rules.exact_nil_reads ? "exact" : NULL},
        {"failed-cas", rules.observe_failed_cas ? "observe" : NULL},
        {"device", setup.device},
        {"tune", setup.tune},
        {"jobs", setup.jobs},
        {"verify", setup.unverified ? NULL : "true"},
        {"timeout", "0"},
    };
    linsweep_error error = {"no memory"};
    linsweep_options *options = linsweep_options_new();
    linsweep_checker *checker = NULL;
    bool accepted = options != NULL;
    for (int i = 0; accepted && i < COUNT_OF(settings); i++)
        accepted = !settings[i][1] || !linsweep_options_set(options, settings[i][0], settings[i][1], &error);
    if (!accepted || linsweep_checker_new(options, &checker, &error) != LINSWEEP_OK)
        fprintf(stderr, "%s: %s\n", spell_options(rules).text, error.message);
    linsweep_options_free(options);
    return checker;
}

/* Builds a value from its spelling, so that what is printed is always what was checked. */
static linsweep_value build(linsweep_batch *batch, const char **text) {
    const char *start = *text + (**text == ' ');
    if (*start == '[' || *start == '#') {
        linsweep_value items[MOST_MEMBERS];
        size_t count = 0;
        for (*text = start + (*start == '#' ? 2 : 1); **text != ']' && **text != '}';)
            items[count++] = build(batch, text);
        ++*text;
        return (*start == '#' ? linsweep_set : linsweep_vector)(batch, items, count);
    }
    *text = start + strcspn(start, " ]}");
    switch (*start) {
    case 'n':
        return LINSWEEP_NIL;
    case 't':
    case 'f':
        return linsweep_boolean(batch, *start == 't');
    case ':':
        return linsweep_keyword(batch, start[1] == 'r' ? "r" : "w");
    case '"':
        return linsweep_string(batch, start + 1, (size_t)(*text - start - 2));
    default:
        return linsweep_integer(batch, strtol(start, NULL, 10));
    }
}

static linsweep_status record(linsweep_batch *batch, const Trial *trial) {
    static const linsweep_completion completions[] = {LINSWEEP_COMPLETED_OK, LINSWEEP_COMPLETED_FAIL,
                                                      LINSWEEP_COMPLETED_INFO};
    TrialEvent *events = trial_events(trial);
    linsweep_status status = linsweep_next_history(batch, "trial");
    for (const TrialEvent *event = events; event->op && status == LINSWEEP_OK; event++) {
        const Op *op = event->op;
        Spelling spelling = spell_value(trial->rules.model, *event);
        const char *text = spelling.text;
        linsweep_value value = build(batch, &text);
        if (event->ends)
            status = linsweep_complete(batch, op->process, completions[op->ending], value);
        else if (trial->keyed)
            status = linsweep_invoke_on(batch, linsweep_integer(batch, op->key), op->process,
                                        verb_name(op->verb), value);
        else
            status = linsweep_invoke(batch, op->process, verb_name(op->verb), value);
    }
    free(events);
    return status;
}

typedef struct {
    Answer *next, *end;
} Inbox;

static bool receive(void *context, const linsweep_result *result) {
    Inbox *inbox = context;
    if (inbox->next == inbox->end)
        return false;
    Answer *answer = inbox->next++;
    *answer = (Answer){.verdict = result->verdict, .operations = (int64_t)result->operations};
    for (size_t i = 0; i < result->invalid_count; i++) {
        const linsweep_finding *finding = result->invalid[i];
        int key = finding->key && strcmp(finding->key, "1") == 0;
        answer->failed[key] = true;
        answer->event[key] = finding->event;
    }
    if (result->verdict == LINSWEEP_ERROR || result->unknown_count)
        snprintf(answer->remark, sizeof answer->remark, "%s",
                 result->unknown_count ? result->unknown[0]->reason : result->error_message);
    return true;
}

static bool give_once(void *context, Batch *to) {
    const Batch *from = *(const Batch **)context;
    *(const Batch **)context = NULL;
    bool ok = from && batch_clear(to);
    for (size_t i = 0; ok && i < from->histories.count; i++)
        ok = transfer_history(to, from->values, &from->histories.items[i]);
    batch_seal(to);
    return ok;
}

static linsweep_status finish_nothing(void *context, linsweep_error *error) {
    (void)context, (void)error;
    return LINSWEEP_OK;
}

static linsweep_status check_as_pack(linsweep_checker *checker, linsweep_batch *batch,
                                     const linsweep_listener *listener, linsweep_error *error) {
    char path[] = P_tmpdir "/linsweep-trials-XXXXXX";
    const Batch *whole = builder_finish(batch);
    atomic_bool stop = false;
    Production production = {(void *)&whole, give_once, finish_nothing, NULL, &stop, 1, NULL};
    linsweep_status status =
        close(mkstemp(path)) == 0 ? production_write(&production, path, error) : LINSWEEP_OUTPUT_FAILED;
    if (status == LINSWEEP_OK)
        status = linsweep_check_paths(checker, (const char *[]){path}, 1, listener, error);
    unlink(path);
    return status;
}

bool subject_check(linsweep_checker *checker, bool packed, const Trial *trials, int count, Answer *answers) {
    linsweep_batch *batch = linsweep_batch_new();
    linsweep_error error = {"the batch was refused, or results are missing"};
    Inbox inbox = {answers, answers + count};
    bool worked = batch != NULL;
    for (int i = 0; worked && i < count; i++)
        worked = record(batch, &trials[i]) == LINSWEEP_OK;
    linsweep_listener listener = {.context = &inbox, .result = receive};
    worked =
        worked &&
        (packed ? check_as_pack : linsweep_check_batch)(checker, batch, &listener, &error) == LINSWEEP_OK &&
        inbox.next == inbox.end;
    if (!worked)
        fprintf(stderr, "%s\n", error.message);
    linsweep_batch_free(batch);
    return worked;
}
