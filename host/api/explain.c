/* linsweep_explain. The verdict is an ordinary check's. Everything is rendered at once, so
 * that an explanation outlives its checker and holds nothing of the history. */
#include "api/checker.h"
#include "base/status.h"
#include "explain/fetch.h"
#include "explain/finding.h"
#include "explain/render/render.h"
#include "explain/sentence.h"
#include "history/builder.h"

#include <errno.h>

enum { RENDERING_COUNT = LINSWEEP_AS_MINIMAL + 1 };

struct linsweep_explanation {
    linsweep_result result;
    Arena arena; /* what the result points to */
    bool lacks_memory;
    bool lacks_minimal; /* the object is invalid, but --memory had no room for that rendering */
    Text renderings[RENDERING_COUNT];
};

static void *keep(linsweep_explanation *explanation, const void *bytes, size_t size) {
    void *copy = arena_allocate(&explanation->arena, size + 1);
    explanation->lacks_memory |= !copy;
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

static const char *keep_string(linsweep_explanation *explanation, const char *string) {
    return string ? keep(explanation, string, strlen(string) + 1) : NULL;
}

static const char *const *keep_strings(linsweep_explanation *explanation, const char *const *strings,
                                       size_t count) {
    const char **copies = keep(explanation, strings, count * sizeof *strings);
    for (size_t i = 0; copies && i < count; i++)
        copies[i] = keep_string(explanation, strings[i]);
    return copies;
}

static const linsweep_finding *const *keep_findings(linsweep_explanation *explanation,
                                                    const linsweep_finding *const *findings, size_t count) {
    const linsweep_finding **copies = keep(explanation, findings, count * sizeof *findings);
    for (size_t i = 0; copies && i < count; i++) {
        linsweep_finding finding = *findings[i];
        finding.key = keep_string(explanation, finding.key);
        finding.reason = keep_string(explanation, finding.reason);
        finding.limit = keep_string(explanation, finding.limit);
        finding.file = keep_string(explanation, finding.file);
        finding.sentence = keep_string(explanation, finding.sentence);
        finding.sentence_file = keep_string(explanation, finding.sentence_file);
        finding.hints = keep_strings(explanation, finding.hints, finding.hint_count);
        finding.kind = keep_string(explanation, finding.kind);
        if (finding.faults)
            finding.faults = keep_strings(explanation, finding.faults, finding.fault_count);
        copies[i] = keep(explanation, &finding, sizeof finding);
    }
    return copies;
}

static bool keep_result(void *context, const linsweep_result *result) {
    linsweep_explanation *explanation = context;
    explanation->result = *result;
    explanation->result.json = keep_string(explanation, result->json);
    explanation->result.trace = keep_string(explanation, result->trace);
    explanation->result.warnings = keep_strings(explanation, result->warnings, result->warning_count);
    explanation->result.history = keep_string(explanation, result->history);
    explanation->result.error_message = keep_string(explanation, result->error_message);
    explanation->result.invalid = keep_findings(explanation, result->invalid, result->invalid_count);
    explanation->result.unknown = keep_findings(explanation, result->unknown, result->unknown_count);
    return true;
}

/* The result's finding then agrees with the renderings. */
static bool complete_finding(const Explanation *explanation, Arena *arena) {
    linsweep_finding *finding = (linsweep_finding *)explanation->finding; /* it is keep_findings's copy */
    Text sentence = {0};
    if (explanation->diagnosis.has_failure)
        phrase_diagnosis(&explanation->rechecker, &explanation->diagnosis, &sentence);
    KindReport kind = {0};
    report_kind(&explanation->rechecker, &explanation->diagnosis, &kind);
    bool ok =
        finding_set_kind(finding, &kind, arena) &&
        finding_set_sentence(finding, &sentence, explanation->rechecker.history, explanation->time, arena) &&
        finding_set_hints(finding, &explanation->hints, arena);
    text_free(&sentence);
    kind_report_free(&kind);
    return ok;
}

/* The shrunk history can be as large as the whole one, so the other renderings can do without it. */
static void render_minimal_if_it_fits(Explanation *explanation, linsweep_explanation *made) {
    Text *minimal = &made->renderings[LINSWEEP_AS_MINIMAL];
    if (explanation->diagnosis.minimal.count)
        render_minimal(explanation, minimal);
    rechecker_recover(&explanation->rechecker);
    if (minimal->failed)
        text_free(minimal);
    made->lacks_minimal = !minimal->length;
}

static linsweep_status render_all(Explanation *explanation, linsweep_explanation *made) {
    render_text(explanation, &made->renderings[LINSWEEP_AS_TEXT]);
    render_json(explanation, &made->renderings[LINSWEEP_AS_JSON]);
    if (explanation->options->page)
        render_page(explanation, &made->renderings[LINSWEEP_AS_HTML]);
    if (explanation->verdict == LINSWEEP_INVALID) {
        render_minimal_if_it_fits(explanation, made);
        rechecker_require(&explanation->rechecker, complete_finding(explanation, &made->arena));
    }
    for (size_t i = 0; i < RENDERING_COUNT; i++)
        rechecker_require(&explanation->rechecker, !made->renderings[i].failed);
    return explanation->rechecker.status;
}

static linsweep_status explain_and_render(linsweep_checker *checker, Batch *batch, const char *key,
                                          linsweep_explanation *made, linsweep_error *error) {
    Explanation explanation = {.result = &made->result,
                               .options = checker_options(checker),
                               .rechecker = {.solver = checker_solver(checker),
                                             .values = batch->values,
                                             .history = batch->histories.items,
                                             .error = error}};
    const Model *model = made->result.model ? model_named(made->result.model) : checker_model(checker);
    Rules *rules = &explanation.rechecker.rules;
    linsweep_status status =
        model ? rules_make(model, explanation.options, batch->values, rules, error) : LINSWEEP_OK;
    /* A model that was chosen may not suit the options, which the result already says. */
    if (status == LINSWEEP_BAD_USAGE && made->result.verdict == LINSWEEP_ERROR) {
        *rules = (Rules){0};
        status = LINSWEEP_OK;
    }
    if (status == LINSWEEP_OK)
        status = explanation_find(&explanation, key);
    if (status == LINSWEEP_OK)
        status = render_all(&explanation, made);
    explanation_free(&explanation);
    /* The verdict was reached, so the caller can still have it by checking. */
    return status == LINSWEEP_DEVICE_FAILED ? LINSWEEP_INTERNAL_ERROR : status;
}

static linsweep_status check_and_explain(linsweep_checker *checker, Batch *batch, const char *key,
                                         linsweep_explanation **explanation, linsweep_error *error) {
    linsweep_explanation *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY(error);
    linsweep_status status =
        checker_check(checker, batch, &(linsweep_listener){.context = made, .result = keep_result}, error);
    if (status == LINSWEEP_OK && made->lacks_memory)
        status = FAIL_NO_MEMORY(error);
    if (status == LINSWEEP_OK)
        status = explain_and_render(checker, batch, key, made, error);
    if (status == LINSWEEP_OK)
        *explanation = made;
    else
        linsweep_explanation_free(made);
    return status;
}

linsweep_status linsweep_explain(linsweep_checker *checker, const char *path, const char *key,
                                 linsweep_explanation **explanation, linsweep_error *error) {
    return linsweep_explain_paths(checker, &path, 1, key, explanation, error);
}

linsweep_status linsweep_explain_paths(linsweep_checker *checker, const char *const *paths, size_t count,
                                       const char *key, linsweep_explanation **explanation,
                                       linsweep_error *error) {
    *explanation = NULL;
    Batch batch = {0};
    linsweep_status status =
        fetch_history(checker_options(checker), paths, count, checker_stop(checker), &batch, error);
    if (status == LINSWEEP_OK)
        status = check_and_explain(checker, &batch, key, explanation, error);
    batch_free(&batch);
    return status;
}

linsweep_status linsweep_explain_batch(linsweep_checker *checker, linsweep_batch *batch, const char *key,
                                       linsweep_explanation **explanation, linsweep_error *error) {
    *explanation = NULL;
    batch->pairing.keeps_times = true; /* intervals have times until their history ends */
    Batch *whole = builder_finish(batch);
    batch->pairing.keeps_times = false;
    linsweep_status status = whole ? LINSWEEP_OK : FAIL_NO_MEMORY(error);
    if (whole && whole->histories.count != 1)
        status = FAIL(error, LINSWEEP_BAD_USAGE, "a batch to explain must hold one history, and not %zu",
                      whole->histories.count);
    if (status == LINSWEEP_OK)
        status = check_and_explain(checker, whole, key, explanation, error);
    linsweep_batch_clear(batch);
    return status;
}

void linsweep_explanation_free(linsweep_explanation *explanation) {
    if (!explanation)
        return;
    for (size_t i = 0; i < RENDERING_COUNT; i++)
        text_free(&explanation->renderings[i]);
    arena_free(&explanation->arena);
    free(explanation);
}

const linsweep_result *linsweep_explanation_result(const linsweep_explanation *explanation) {
    return &explanation->result;
}

const char *linsweep_explanation_text(const linsweep_explanation *explanation, linsweep_rendering rendering) {
    bool has_it = (unsigned)rendering < RENDERING_COUNT && explanation->renderings[rendering].length;
    return has_it ? text_string(&explanation->renderings[rendering]) : NULL;
}

linsweep_status linsweep_explanation_write(const linsweep_explanation *explanation,
                                           linsweep_rendering rendering, FILE *file, linsweep_error *error) {
    if ((unsigned)rendering >= RENDERING_COUNT)
        return FAIL(error, LINSWEEP_BAD_USAGE, "there is no rendering %d", (int)rendering);
    const Text *text = &explanation->renderings[rendering];
    if (!text->length && rendering == LINSWEEP_AS_HTML)
        return FAIL(error, LINSWEEP_BAD_USAGE, "there is no page, since the option \"page\" was false");
    if (!text->length && explanation->lacks_minimal)
        return FAIL(error, LINSWEEP_NO_MEMORY, "the counterexample needs a larger --memory");
    if (!text->length)
        return FAIL(error, LINSWEEP_BAD_USAGE, "only an invalid object can be shrunk");
    if (fwrite(text->bytes, 1, text->length, file) != text->length || fflush(file) != 0)
        return FAIL(error, LINSWEEP_OUTPUT_FAILED, "cannot write the explanation: %s", strerror(errno));
    return LINSWEEP_OK;
}
