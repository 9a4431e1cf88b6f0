#include "cli/junit.h"

#include "cli/files.h"
#include "cli/result_text.h"
#include "cli/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static bool cannot_hold_cases(const char *path) {
    return complain("cannot write a temporary file for %s: %s", path, strerror(errno));
}

bool junit_open(Junit *junit, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return complain("cannot write %s: %s", path, strerror(errno));
    FILE *cases = tmpfile();
    if (!cases) {
        cannot_hold_cases(path);
        fclose(file);
        return false;
    }
    *junit = (Junit){.path = path, .file = file, .cases = cases};
    return true;
}

/* An unknown verdict is an error and not a skip, which CI systems would show as green. */
static void add_outcome(Text *text, const linsweep_result *result) {
    const char *element = result->verdict == LINSWEEP_INVALID ? "failure" : "error";
    text_format(text, "<%s type=\"%s\" message=\"", element, verdict_name(result->verdict));
    add_details(text, ESCAPE_MARKUP, result);
    text_add(text, "\">");
    for (size_t i = 0; i < result->invalid_count; i++) {
        if (result->invalid[i]->sentence) {
            escape_add(text, ESCAPE_MARKUP, result->invalid[i]->sentence);
            text_add(text, "\n");
        }
    }
    text_format(text, "</%s>", element);
}

bool junit_add(Junit *junit, const linsweep_result *result) {
    Text *text = &junit->text;
    text_clear(text);
    text_add(text, "<testcase classname=\"linsweep\" name=\"");
    escape_add(text, ESCAPE_MARKUP, result->history);
    text_format(text, "\" time=\"%.3f\">", result->seconds);
    if (result->verdict != LINSWEEP_VALID)
        add_outcome(text, result);
    for (size_t i = 0; i < result->warning_count; i++) {
        text_add(text, i ? "\n" : "<system-err>");
        escape_add(text, ESCAPE_MARKUP, result->warnings[i]);
    }
    text_add(text, result->warning_count ? "</system-err></testcase>\n" : "</testcase>\n");
    if (text->failed)
        return complain_of_memory();
    return fputs(text_string(text), junit->cases) >= 0 || cannot_hold_cases(junit->path);
}

bool junit_close(Junit *junit, const Totals *totals, bool complete) {
    fprintf(junit->file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "<testsuite name=\"linsweep\" tests=\"%" PRIu64 "\" failures=\"%" PRIu64 "\" errors=\"%" PRIu64
            "\">\n",
            totals->histories + !complete, totals->verdicts[LINSWEEP_INVALID],
            totals->verdicts[LINSWEEP_UNKNOWN] + totals->verdicts[LINSWEEP_ERROR] + !complete);
    bool held = fseek(junit->cases, 0, SEEK_SET) == 0;
    char block[BUFSIZ];
    for (size_t length; held && (length = fread(block, 1, sizeof block, junit->cases));)
        fwrite(block, 1, length, junit->file);
    held = (held && !ferror(junit->cases)) || cannot_hold_cases(junit->path);
    if (!complete)
        fputs("<testcase classname=\"linsweep\" name=\"(the run)\">"
              "<error type=\"incomplete\" message=\"the run did not finish; see its standard "
              "error\"/></testcase>\n",
              junit->file);
    if (held)
        fputs("</testsuite>\n</testsuites>\n", junit->file);
    fclose(junit->cases);
    text_free(&junit->text);
    return file_close(junit->file, junit->path) && held;
}
