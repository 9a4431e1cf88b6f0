/* linsweep_explain. The verdict is an ordinary check's. Everything is rendered at once, so
 * that an explanation outlives its checker and holds nothing of the history. */
#include "api/checker.h"
#include "base/status.h"
#include "explain/fetch.h"
#include "explain/render/render.h"

#include <errno.h>

enum { RENDERING_COUNT = LINSWEEP_AS_MINIMAL + 1 };

struct linsweep_explanation {
    linsweep_result result;
    Arena arena; /* what the result points to */
    bool lacks_memory;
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

static const linsweep_finding *const *keep_findings(linsweep_explanation *explanation,
                                                    const linsweep_finding *const *findings, size_t count) {
    const linsweep_finding **copies = keep(explanation, findings, count * sizeof *findings);
    for (size_t i = 0; copies && i < count; i++) {
        linsweep_finding finding = *findings[i];
        finding.key = keep_string(explanation, finding.key);
        finding.reason = keep_string(explanation, finding.reason);
        finding.file = keep_string(explanation, finding.file);
        finding.sentence = keep_string(explanation, finding.sentence);
        copies[i] = keep(explanation, &finding, sizeof finding);
    }
    return copies;
}

static bool keep_result(void *context, const linsweep_result *result) {
    linsweep_explanation *explanation = context;
    const char **warnings = keep(explanation, result->warnings, result->warning_count * sizeof *warnings);
    for (size_t i = 0; warnings && i < result->warning_count; i++)
        warnings[i] = keep_string(explanation, warnings[i]);
    explanation->result = *result;
    explanation->result.json = keep_string(explanation, result->json);
    explanation->result.warnings = warnings;
    explanation->result.history = keep_string(explanation, result->history);
    explanation->result.error_message = keep_string(explanation, result->error_message);
    explanation->result.invalid = keep_findings(explanation, result->invalid, result->invalid_count);
    explanation->result.unknown = keep_findings(explanation, result->unknown, result->unknown_count);
    return true;
}

static linsweep_status render_all(Explanation *explanation, Text *renderings) {
    render_text(explanation, &renderings[LINSWEEP_AS_TEXT]);
    render_json(explanation, &renderings[LINSWEEP_AS_JSON]);
    render_page(explanation, &renderings[LINSWEEP_AS_HTML]);
    if (explanation->verdict == LINSWEEP_INVALID)
        render_minimal(explanation, &renderings[LINSWEEP_AS_MINIMAL]);
    for (size_t i = 0; i < RENDERING_COUNT; i++)
        rechecker_require(&explanation->rechecker, !renderings[i].failed);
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
    linsweep_status status =
        rules_make(made->result.model ? model_named(made->result.model) : checker_model(checker),
                   explanation.options, batch->values, &explanation.rechecker.rules, error);
    if (status == LINSWEEP_OK)
        status = explanation_find(&explanation, key);
    if (status == LINSWEEP_OK)
        status = render_all(&explanation, made->renderings);
    explanation_free(&explanation);
    /* The verdict was reached, so the caller can still have it by checking. */
    return status == LINSWEEP_DEVICE_FAILED ? LINSWEEP_INTERNAL_ERROR : status;
}

linsweep_status linsweep_explain(linsweep_checker *checker, const char *path, const char *key,
                                 linsweep_explanation **explanation, linsweep_error *error) {
    linsweep_explanation *made = *explanation = calloc(1, sizeof *made);
    if (!made)
        return FAIL_NO_MEMORY(error);
    Batch batch = {0};
    linsweep_status status =
        fetch_history(checker_options(checker), path, checker_stop(checker), &batch, error);
    if (status == LINSWEEP_OK)
        status = checker_check(checker, &batch, &(linsweep_listener){.context = made, .result = keep_result},
                               error);
    if (status == LINSWEEP_OK && made->lacks_memory)
        status = FAIL_NO_MEMORY(error);
    if (status == LINSWEEP_OK)
        status = explain_and_render(checker, &batch, key, made, error);
    batch_free(&batch);
    if (status != LINSWEEP_OK) {
        linsweep_explanation_free(made);
        *explanation = NULL;
    }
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

linsweep_status linsweep_explanation_write(const linsweep_explanation *explanation,
                                           linsweep_rendering rendering, FILE *file, linsweep_error *error) {
    if ((unsigned)rendering >= RENDERING_COUNT)
        return FAIL(error, LINSWEEP_BAD_USAGE, "there is no rendering %d", (int)rendering);
    const Text *text = &explanation->renderings[rendering];
    if (!text->length)
        return FAIL(error, LINSWEEP_BAD_USAGE, "only an invalid object can be shrunk");
    if (fwrite(text->bytes, 1, text->length, file) != text->length || fflush(file) != 0)
        return FAIL(error, LINSWEEP_OUTPUT_FAILED, "cannot write the explanation: %s", strerror(errno));
    return LINSWEEP_OK;
}
