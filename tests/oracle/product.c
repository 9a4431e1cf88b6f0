#include "product.h"

#include "format.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

linsweep_checker *product_new(Rules rules, Setup setup) {
    ShortText initial = rules.has_initial ? format_initial(rules) : (ShortText){""};
    const char *const settings[][2] = {
        {"model", model_names[rules.model]},
        {"condition", condition_names[rules.condition]},
        {"initial", rules.has_initial ? initial.text : NULL},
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
        fprintf(stderr, "%s: %s\n", format_options(rules).text, error.message);
    linsweep_options_free(options);
    return checker;
}

/* Parses the EDN that format_value writes, so that a printed case is always the case that was checked. */
static linsweep_value build(linsweep_batch *batch, const char **text) {
    const char *start = *text + (**text == ' ');
    if (*start == '[' || *start == '#') {
        linsweep_value items[sizeof(ShortText) / 2];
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
        return linsweep_keyword(batch, start[1] == 'r' ? "r" : start[1] == 'a' ? "append" : "w");
    case '"':
        return linsweep_string(batch, start + 1, (size_t)(*text - start - 2));
    default:
        return linsweep_integer(batch, strtol(start, NULL, 10));
    }
}

static linsweep_status record(linsweep_batch *batch, const TestCase *test) {
    static const linsweep_completion completions[] = {LINSWEEP_COMPLETED_OK, LINSWEEP_COMPLETED_FAIL,
                                                      LINSWEEP_COMPLETED_INFO};
    CaseEvent *events = case_events(test);
    linsweep_status status = linsweep_next_history(batch, "case");
    for (const CaseEvent *event = events; event->op && status == LINSWEEP_OK; event++) {
        const Op *op = event->op;
        ShortText out = format_value(test->rules.model, *event);
        const char *text = out.text;
        linsweep_value value = build(batch, &text);
        if (event->ends)
            status = linsweep_complete(batch, op->process, completions[op->ending], value);
        else if (test->keyed)
            status = linsweep_invoke_on(batch, linsweep_integer(batch, op->key), op->process,
                                        function_name(op->f), value);
        else
            status = linsweep_invoke(batch, op->process, function_name(op->f), value);
    }
    free(events);
    return status;
}

typedef struct {
    Answer *next, *end;
} Collector;

static bool receive(void *context, const linsweep_result *result) {
    Collector *collector = context;
    if (collector->next == collector->end)
        return false;
    Answer *answer = collector->next++;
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

static linsweep_status check_in_memory(linsweep_checker *checker, const TestCase *cases, int count,
                                       const linsweep_listener *listener, linsweep_error *error) {
    linsweep_batch *batch = linsweep_batch_new();
    linsweep_status status = batch ? LINSWEEP_OK : LINSWEEP_NO_MEMORY;
    for (int i = 0; i < count && status == LINSWEEP_OK; i++)
        status = record(batch, &cases[i]);
    if (status == LINSWEEP_OK)
        status = linsweep_check_batch(checker, batch, listener, error);
    linsweep_batch_free(batch);
    return status;
}

static bool write_stream(const TestCase *cases, int count, const char *path) {
    FILE *file = fopen(path, "w");
    if (file)
        cases_print(cases, count, file);
    return file && fclose(file) == 0;
}

static linsweep_status check_as_file(linsweep_checker *checker, bool packed, const TestCase *cases, int count,
                                     const linsweep_listener *listener, linsweep_error *error) {
    char folder[] = P_tmpdir "/linsweep-cases-XXXXXX", stream[PATH_MAX], pack[PATH_MAX];
    if (!mkdtemp(folder))
        return LINSWEEP_OUTPUT_FAILED;
    snprintf(stream, sizeof stream, "%s/cases.%s", folder, cases->is_clocked ? "jsonl" : "edn");
    snprintf(pack, sizeof pack, "%s/cases.lsw", folder);
    linsweep_options *defaults = linsweep_options_new();
    linsweep_status status = LINSWEEP_OUTPUT_FAILED;
    if (defaults && write_stream(cases, count, stream))
        status = !packed ? LINSWEEP_OK
                         : linsweep_pack(defaults, (const char *[]){stream}, 1, pack, &(linsweep_listener){0},
                                         error);
    if (status == LINSWEEP_OK)
        status = linsweep_check_paths(checker, (const char *[]){packed ? pack : stream}, 1, listener, error);
    linsweep_options_free(defaults);
    unlink(stream);
    unlink(pack);
    rmdir(folder);
    return status;
}

bool product_check(linsweep_checker *checker, bool packed, const TestCase *cases, int count,
                   Answer *answers) {
    linsweep_error error = {"the cases could not be recorded, or results are missing"};
    Collector collector = {answers, answers + count};
    linsweep_listener listener = {.context = &collector, .result = receive};
    linsweep_status status = packed || cases->is_clocked
                                 ? check_as_file(checker, packed, cases, count, &listener, &error)
                                 : check_in_memory(checker, cases, count, &listener, &error);
    bool ok = status == LINSWEEP_OK && collector.next == collector.end;
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    return ok;
}
