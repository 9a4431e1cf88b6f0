#include "cli/result_text.h"

#include "base/array.h"
#include "base/decimal.h"
#include "cli/terminal.h"
#include "report/verdict.h"

#include <string.h>

enum { FINDINGS_SHOWN = 5 };
static const char margin[] = "         "; /* as wide as the column of verdicts */

static void add_number(Text *text, const char *before, uint64_t number) {
    Decimal decimal;
    const char *digits = decimal_digits(&decimal, number);
    text_add(text, before);
    text_append(text, digits, decimal.length);
}

void add_coloured(Text *text, const char *words, linsweep_verdict verdict, bool colour) {
    static const char *const colours[VERDICT_COUNT] = {"\033[32m", "\033[1;31m", "\033[33m", "\033[35m"};
    if (colour)
        text_add(text, colours[verdict]);
    text_add(text, words);
    if (colour)
        text_add(text, "\033[0m");
}

/* Events count from 0 and lines from 1, so unless several files were merged, a line that is no greater than
 * its event holds several records. */
static void add_position(Text *text, Escaping escaping, int64_t event, int64_t line, const char *file) {
    bool is_shared = line <= event && !file;
    if (line > 1 || (line == 1 && !is_shared)) {
        add_number(text, " at line ", (uint64_t)line);
        if (is_shared)
            add_number(text, ", event ", (uint64_t)event);
    } else if (event >= 0) {
        add_number(text, " at event ", (uint64_t)event);
    }
    if (file) {
        text_add(text, " of ");
        escape_add(text, escaping, file);
    }
}

static void add_finding(Text *text, Escaping escaping, const linsweep_finding *finding) {
    if (finding->key) {
        text_add(text, "key ");
        escape_add(text, escaping, finding->key);
        text_add(text, " ");
    }
    if (finding->reason) {
        bool timeout = strcmp(finding->reason, "timeout") == 0,
             memory = strcmp(finding->reason, "memory") == 0;
        text_add(text, timeout ? "ran out of time" : memory ? "ran out of memory" : "passed a limit");
    } else {
        text_add(text, finding->line < 0 && finding->event < 0 ? "has no legal order" : "fails");
    }
    if (finding->sentence && (finding->line >= 0 || finding->event >= 0))
        add_position(text, escaping, finding->sentence_event, finding->sentence_line, finding->sentence_file);
    else
        add_position(text, escaping, finding->event, finding->line, finding->file);
    if (finding->open || finding->crashed) {
        add_number(text, ", with ", finding->open);
        add_number(text, " open and ", finding->crashed);
        text_add(text, " crashed operations");
    }
    if (finding->limit) {
        text_add(text, ": ");
        escape_add(text, escaping, finding->limit);
    }
}

void add_details(Text *text, Escaping escaping, const linsweep_result *result) {
    size_t findings = result->invalid_count + result->unknown_count;
    if (result->verdict == LINSWEEP_ERROR) {
        if (result->error_line >= 0) {
            add_number(text, "line ", (uint64_t)result->error_line);
            text_add(text, ": ");
        }
        escape_add(text, escaping, result->error_message);
    } else if (!findings) {
        text_add(text, counted(result->operations, "operation", "operations").text);
        if (result->objects > 1)
            text_format(text, " on %s objects", grouped(result->objects).text);
    }
    for (size_t i = 0; i < MIN(findings, FINDINGS_SHOWN); i++) {
        text_add(text, i ? "; " : "");
        add_finding(text, escaping,
                    i < result->invalid_count ? result->invalid[i]
                                              : result->unknown[i - result->invalid_count]);
    }
    if (findings > FINDINGS_SHOWN)
        text_format(text, "; and %s more", grouped(findings - FINDINGS_SHOWN).text);
    if (result->model) {
        text_add(text, " (--model ");
        escape_add(text, escaping, result->model);
        text_add(text, ")");
    }
}

static void add_faults(Text *text, Escaping escaping, const linsweep_finding *finding) {
    for (size_t i = 0; i < finding->fault_count; i++) {
        text_add(text, i ? ", " : " (during ");
        escape_add(text, escaping, finding->faults[i]);
    }
    text_add(text, finding->fault_count ? ")" : "");
}

void add_what_failed(Text *text, Escaping escaping, const linsweep_finding *finding) {
    linsweep_finding keyless = *finding;
    keyless.key = NULL;
    if (finding->sentence)
        escape_add(text, escaping, finding->sentence);
    else
        add_finding(text, escaping, &keyless);
    add_faults(text, escaping, finding);
}

static void add_explanation(Text *text, Escaping escaping, const linsweep_finding *finding) {
    escape_add(text, escaping, finding->kind ? finding->kind : "");
    text_add(text, finding->kind ? ": " : "");
    add_what_failed(text, escaping, finding);
}

void add_sentences(Text *text, Escaping escaping, const char *indent, const linsweep_result *result) {
    for (size_t i = 0; i < result->invalid_count; i++) {
        const linsweep_finding *finding = result->invalid[i];
        if (finding->sentence || finding->kind) {
            text_add(text, indent);
            if (finding->key) {
                text_add(text, "key ");
                escape_add(text, escaping, finding->key);
                text_add(text, ": ");
            }
            add_explanation(text, escaping, finding);
            text_add(text, "\n");
        }
        for (size_t hint = 0; hint < finding->hint_count; hint++) {
            text_format(text, "%shint: ", indent);
            escape_add(text, escaping, finding->hints[hint]);
            text_add(text, "\n");
        }
    }
}

void add_result(Text *text, const linsweep_result *result, bool colour) {
    const char *verdict = verdict_name(result->verdict);
    add_coloured(text, verdict, result->verdict, colour);
    text_add(text, margin + strlen(verdict));
    escape_add(text, ESCAPE_TERMINAL, result->history);
    text_add(text, ": ");
    add_details(text, ESCAPE_TERMINAL, result);
    text_add(text, "\n");
    add_sentences(text, ESCAPE_TERMINAL, margin, result);
}
