/* The explain command. If explaining a history fails, its verdict is still given. */
#include "cli/check.h"
#include "cli/commands.h"
#include "cli/terminal.h"
#include "cli/whole_file.h"

#include <assert.h>

/* Hands the text over as the first that is to go to standard output. */
static bool print(Report *report, const linsweep_explanation *explanation, linsweep_rendering rendering) {
    linsweep_error error;
    char *bytes = NULL;
    size_t length = 0;
    FILE *memory = open_memstream(&bytes, &length);
    if (!memory)
        return complain_of_memory();
    bool rendered = succeeded(linsweep_explanation_write(explanation, rendering, memory, &error), &error);
    rendered = (fclose(memory) == 0 || complain_of_memory()) && rendered;
    assert(!report->out.pending.bytes);
    if (rendered)
        report->out.pending = (Text){bytes, length, length + 1, false};
    else
        free(bytes);
    return rendered;
}

static bool save(const linsweep_explanation *explanation, linsweep_rendering rendering, const char *path) {
    WholeFile file;
    linsweep_error error;
    if (!whole_file_open(&file, path))
        return false;
    linsweep_status status = linsweep_explanation_write(explanation, rendering, file.output.file, &error);
    if (status != LINSWEEP_OK && status != LINSWEEP_OUTPUT_FAILED) /* closing reports that one */
        inform("%s is not written: %s", path, error.message);
    return whole_file_close(&file, status == LINSWEEP_OK);
}

static bool present(Report *report, const linsweep_explanation *explanation) {
    const char *const *values = report->arguments->values;
    const linsweep_result *result = linsweep_explanation_result(explanation);
    if (print(report, explanation, values[OPTION_JSON] ? LINSWEEP_AS_JSON : LINSWEEP_AS_TEXT))
        report->style = SHOW_NOTHING;
    bool complete = report_result(report, result) && line_writer_flush(&report->out);
    if (values[OPTION_HTML] && result->verdict != LINSWEEP_ERROR)
        complete &= save(explanation, LINSWEEP_AS_HTML, values[OPTION_HTML]);
    if (values[OPTION_MINIMAL] && result->verdict == LINSWEEP_INVALID)
        complete &= save(explanation, LINSWEEP_AS_MINIMAL, values[OPTION_MINIMAL]);
    else if (values[OPTION_MINIMAL])
        inform("%s is not written: only an invalid history can be shrunk", values[OPTION_MINIMAL]);
    return complete;
}

static bool explain_into(Report *report, linsweep_checker *checker) {
    const Arguments *arguments = report->arguments;
    linsweep_explanation *explanation = NULL;
    linsweep_error error;
    linsweep_status status = linsweep_explain_paths(checker, arguments->paths.items, arguments->paths.count,
                                                    arguments->values[OPTION_KEY], &explanation, &error);
    if (status == LINSWEEP_NO_MEMORY || status == LINSWEEP_INTERNAL_ERROR) {
        inform("cannot explain, so only checking: %s", error.message);
        return check_into(report, checker) && !arguments->values[OPTION_HTML];
    }
    bool complete = finished(status, &error) && present(report, explanation);
    linsweep_explanation_free(explanation);
    return complete;
}

int run_explain(const Arguments *arguments) { return run_with_checker(arguments, false, explain_into); }
