#include "cli/junit.h"

#include "cli/result_text.h"
#include "cli/terminal.h"
#include "cli/whole_file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#define UNFINISHED "the run did not finish; see its standard error"

static bool cannot_hold_cases(const char *path) {
    return complain("cannot write a temporary file for %s: %s", path, strerror(errno));
}

static bool copy_cases(const Junit *junit, FILE *file) {
    bool held = !ferror(junit->cases) && fseek(junit->cases, 0, SEEK_SET) == 0;
    char block[BUFSIZ];
    for (size_t length; held && (length = fread(block, 1, sizeof block, junit->cases));)
        fwrite(block, 1, length, file);
    return (held && !ferror(junit->cases)) || cannot_hold_cases(junit->path);
}

static bool write_report(const Junit *junit, bool complete) {
    WholeFile report;
    if (!whole_file_open(&report, junit->path))
        return false;
    FILE *file = report.output.file;
    fprintf(file,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "<testsuite name=\"linsweep\" tests=\"%" PRIu64 "\" failures=\"%" PRIu64 "\" errors=\"%" PRIu64
            "\">\n",
            junit->tests + !complete, junit->failures, junit->errors + !complete);
    bool held = copy_cases(junit, file);
    if (!complete)
        fputs("<testcase classname=\"linsweep\" name=\"(the run)\">"
              "<error type=\"incomplete\" message=\"" UNFINISHED "\">" UNFINISHED "</error></testcase>\n",
              file);
    if (held)
        fputs("</testsuite>\n</testsuites>\n", file);
    return whole_file_close(&report, held);
}

bool junit_open(Junit *junit, const char *path, bool strict) {
    Junit opened = {.path = path, .cases = tmpfile(), .strict = strict};
    if (!opened.cases)
        return cannot_hold_cases(path);
    if (!is_stream(path) && !write_report(&opened, false)) {
        fclose(opened.cases);
        return false;
    }
    *junit = opened;
    return true;
}

/* Some CI systems show only the attribute, and others only the body. An unknown verdict is an error and not a
 * skip, which they would show as green. */
static void add_outcome(Junit *junit, const linsweep_result *result) {
    Text *text = &junit->text;
    bool is_failure = result->verdict == LINSWEEP_INVALID, only_warns = result->verdict == LINSWEEP_VALID;
    const char *element = is_failure ? "failure" : "error";
    ++*(is_failure ? &junit->failures : &junit->errors);
    text_format(text, "<%s type=\"%s\" message=\"", element,
                only_warns ? "warning" : verdict_name(result->verdict));
    if (only_warns)
        escape_add(text, ESCAPE_MARKUP, result->warnings[0]);
    else
        add_details(text, ESCAPE_MARKUP, result);
    text_add(text, "\">");
    if (only_warns)
        text_add(text, "valid, but --strict makes a warning an error");
    else
        add_details(text, ESCAPE_MARKUP, result);
    text_add(text, "\n");
    add_sentences(text, ESCAPE_MARKUP, "", result);
    for (size_t i = 0; i < result->warning_count; i++) {
        text_add(text, "warning: ");
        escape_add(text, ESCAPE_MARKUP, result->warnings[i]);
        text_add(text, "\n");
    }
    text_format(text, "</%s>", element);
}

bool junit_add(Junit *junit, const linsweep_result *result) {
    Text *text = &junit->text;
    junit->tests++;
    text_clear(text);
    text_add(text, "<testcase classname=\"linsweep\" name=\"");
    escape_add(text, ESCAPE_MARKUP, result->history);
    text_format(text, "\" time=\"%.3f\">", result->seconds);
    if (result->verdict != LINSWEEP_VALID || (junit->strict && result->warning_count))
        add_outcome(junit, result);
    for (size_t i = 0; i < result->warning_count; i++) {
        text_add(text, i ? "\n" : "<system-err>");
        escape_add(text, ESCAPE_MARKUP, result->warnings[i]);
    }
    text_add(text, result->warning_count ? "</system-err></testcase>\n" : "</testcase>\n");
    if (text->failed)
        return complain_of_memory();
    return fputs(text_string(text), junit->cases) >= 0 || cannot_hold_cases(junit->path);
}

bool junit_close(Junit *junit, bool complete) {
    bool written = write_report(junit, complete);
    fclose(junit->cases);
    text_free(&junit->text);
    return written;
}
