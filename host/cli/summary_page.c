#include "cli/summary_page.h"

#include "base/array.h"
#include "cli/interrupt.h"
#include "cli/result_text.h"
#include "cli/terminal.h"
#include "cli/triage/kinds_section.h"
#include "cli/whole_file.h"

#include <ctype.h>
#include <string.h>

enum { WARNINGS_PER_GROUP = 100, LONGEST_TITLE = 200 };

static const char head[] =
    "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>linsweep summary</title>\n<style>\n"
    ":root{color-scheme:light dark;--rule:#8884}\n"
    "body{font:15px/1.5 system-ui,sans-serif;max-width:76rem;margin:2rem auto;padding:0 "
    "1rem;overflow-wrap:break-word}\n"
    "h1{font-size:1.5rem}h2{font-size:1.15rem;margin-top:2rem}\n"
    ".valid{--hue:#238636}.invalid{--hue:#d1242f}.unknown,.warning{--hue:#b07d00}.error{--hue:#8957e5}\n"
    ".counts{display:grid;grid-template-columns:repeat(auto-fit,minmax(9rem,1fr));gap:1rem}\n"
    ".counts div{border-top:4px solid var(--hue);background:#8881;padding:.6rem 1rem}\n"
    ".counts b{display:block;font-size:1.8rem;color:var(--hue)}\n"
    "body>details,.gap{border-left:4px solid var(--hue);padding:.3rem .8rem;margin:.6rem "
    "0;background:#8881}\n"
    "summary{cursor:pointer}table{border-collapse:collapse;table-layout:fixed;width:100%;margin:.4rem 0}\n"
    "td,th{border-top:1px solid var(--rule);padding:.2rem 1rem .2rem "
    "0;vertical-align:top;text-align:left;font-weight:400}\n"
    "td:first-child,code{font:13px/1.7 ui-monospace,monospace}.fold{margin-left:1rem}\n"
    ".kind{margin:1rem 0;padding:.8rem 1rem;background:linear-gradient(var(--hue),var(--hue)) 0 "
    "0/var(--share) 4px no-repeat,"
    "linear-gradient(var(--rule),var(--rule)) 0 0/100% 4px no-repeat,#8881}\n"
    "h3{display:inline;font-size:1.15rem;margin-right:.6rem}h3 b{color:var(--hue)}.meaning{display:inline}\n"
    "dl{display:grid;grid-template-columns:7rem minmax(0,1fr);gap:.2rem 0;margin:.5rem "
    "0}dd{margin:0;grid-column:2}\n"
    "dt,.meaning,.note{opacity:.75}.note{margin:0}.command{user-select:all}\n"
    ".faults span{display:inline-block;padding:0 .5rem;border:1px solid var(--rule);border-radius:4px;"
    "background:linear-gradient(90deg,#b07d0044 var(--share),#0000 0)}\n"
    "iframe{width:100%;height:min(85vh,56rem);border:1px solid "
    "var(--rule);box-sizing:border-box;margin-top:.4rem;background:Canvas}\n"
    "@media(max-width:40rem){dl,td,th{display:block}td+td{border:0}.meaning{display:block;margin:0}.kind{"
    "padding:.8rem .5rem}}\n"
    "</style>\n";

/* Messages go in one group if they differ only in their numbers. */
static void add_without_numbers(Text *title, const char *message) {
    for (const char *at = message; *at && title->length < LONGEST_TITLE; at++) {
        if (!isdigit((unsigned char)*at))
            text_append(title, at, 1);
        else if (!isdigit((unsigned char)at[1]))
            text_add(title, "N");
    }
}

/* Adds a result to the group that `page->title` names, and clears that title. If `details` is NULL, the
 * result's own are shown. */
static void add_to_group(SummaryPage *page, ResultGroup *groups, const linsweep_result *result,
                         const char *details) {
    const char *title = text_string(&page->title);
    ResultGroup *group = groups, *last = groups + MOST_GROUPS - 1;
    while (group < last && group->count && strcmp(text_string(&group->title), title) != 0)
        group++;
    if (!group->count)
        text_add(&group->title, group < last ? title : "of other kinds");
    text_clear(&page->title);
    if (group->count++ >= WARNINGS_PER_GROUP && details)
        return;
    Text *row = rows_next(&group->rows);
    text_add(row, "<tr><td>");
    escape_add(row, ESCAPE_MARKUP, result->history);
    text_add(row, "<td>");
    if (details)
        escape_add(row, ESCAPE_MARKUP, details);
    else
        add_details(row, ESCAPE_MARKUP, result);
    text_add(row, "\n");
}

void summary_page_add(SummaryPage *page, const linsweep_result *result) {
    if (result->verdict == LINSWEEP_ERROR) {
        add_without_numbers(&page->title, result->error_message);
        add_to_group(page, page->errors, result, NULL);
    } else if (result->verdict == LINSWEEP_UNKNOWN) {
        const char *reason = result->unknown_count ? result->unknown[0]->reason : NULL;
        text_add(&page->title, "undecided: ");
        add_without_numbers(&page->title, reason ? reason : "no reason given");
        add_to_group(page, page->unknown, result, NULL);
    }
    for (size_t i = 0; i < result->warning_count; i++) {
        add_without_numbers(&page->title, result->warnings[i]);
        add_to_group(page, page->warnings, result, result->warnings[i]);
    }
}

void summary_page_add_gap(SummaryPage *page, const char *gap) {
    text_add(&page->gaps, "<p class=\"gap error\"><b>Incomplete:</b> ");
    escape_add(&page->gaps, ESCAPE_MARKUP, gap);
    text_add(&page->gaps, "</p>\n");
}

static void add_built(Text *html, const Text *part) {
    text_add(html, text_string(part));
    html->failed |= part->failed;
}

static int commonest_first(const void *left, const void *right) {
    const ResultGroup *a = left, *b = right;
    return (a->count < b->count) - (a->count > b->count);
}

static void add_section(Text *html, const char *heading, const char *style, ResultGroup *groups) {
    enum { ROWS_UNFOLDED = 10 };
    if (groups->count)
        text_format(html, "<h2>%s</h2>\n", heading);
    qsort(groups, MOST_GROUPS, sizeof *groups, commonest_first);
    for (const ResultGroup *group = groups; group < groups + MOST_GROUPS && group->count; group++) {
        text_format(html, "<details class=\"%s\"%s><summary><b>%s</b>: ", style,
                    group->count <= ROWS_UNFOLDED ? " open" : "",
                    counted(group->count, "history", "histories").text);
        escape_add(html, ESCAPE_MARKUP, text_string(&group->title));
        text_add(html, "</summary>");
        add_folded_rows(html, &group->rows);
        if (group->count > group->rows.count)
            text_format(html, "and %s more", grouped(group->count - group->rows.count).text);
        text_add(html, "</details>\n");
    }
}

static void add_slowest(Text *html, const Totals *totals) {
    if (totals->slowest[0].seconds <= 0)
        return;
    text_add(html, "<h2>Slowest histories</h2>\n<table>\n");
    for (size_t i = 0; i < SLOWEST_KEPT && totals->slowest[i].seconds > 0; i++) {
        double seconds = totals->slowest[i].seconds;
        text_add(html, "<tr><td>");
        escape_add(html, ESCAPE_MARKUP, text_string(&totals->slowest[i].history));
        text_format(html, "<td>%.3f %s\n", seconds < 1 ? 1000 * seconds : seconds, seconds < 1 ? "ms" : "s");
    }
    text_add(html, "</table>\n");
}

bool summary_page_write(SummaryPage *page, const Failures *failures, const Totals *totals, const char *path) {
    Text html = {0};
    text_format(&html, "%s<h1>%s, %s</h1>\n", head, counted(totals->histories, "history", "histories").text,
                counted(totals->operations, "operation", "operations").text);
    add_built(&html, &page->gaps);
    if (totals->strict && totals->warned)
        text_format(&html, "<p class=\"gap error\"><b>Error:</b> %s with warnings, under --strict</p>\n",
                    counted(totals->warned, "history", "histories").text);
    text_add(&html, "<div class=\"counts\">\n");
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        text_format(&html, "<div class=\"%s\"><b>%s</b>%s</div>\n", verdict_name(verdict),
                    grouped(totals->verdicts[verdict]).text, verdict_name(verdict));
    text_add(&html, "</div>\n");
    add_kinds_section(&html, failures);
    add_section(&html, "Unknown", "unknown", page->unknown);
    add_section(&html, "Errors", "error", page->errors);
    add_section(&html, "Warnings", "warning", page->warnings);
    add_slowest(&html, totals);
    text_add(&html, "</html>\n");
    bool written = interrupted() ? complain("interrupted")
                   : html.failed ? complain_of_memory()
                                 : whole_file_write(path, html.bytes, html.length);
    text_free(&html);
    return written;
}

static void free_groups(ResultGroup *groups) {
    for (size_t i = 0; i < MOST_GROUPS; i++) {
        text_free(&groups[i].title);
        rows_free(&groups[i].rows);
    }
}

void summary_page_free(SummaryPage *page) {
    free_groups(page->unknown);
    free_groups(page->errors);
    free_groups(page->warnings);
    text_free(&page->gaps);
    text_free(&page->title);
}
