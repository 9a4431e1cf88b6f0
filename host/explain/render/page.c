/* An explanation as one HTML page. It has no script and loads nothing, and its policy forbids both. */
#include "base/escape.h"
#include "explain/render/chart.h"
#include "explain/render/prose.h"
#include "explain/render/render.h"
#include "report/verdict.h"

enum { LARGEST_PAGE = 1900 * 1000, LONGEST_LINE = 600, LONGEST_CELL = 200 };
/* The most operations on a chart. The page shows fewer if it would be too large. */
enum { BEFORE_A_FAILURE = 50, OF_A_WITNESS = 1000 };

typedef struct {
    const Explanation *explanation;
    Prose prose;
    size_t most;
    Text *text, scratch;
} Page;

static void add_string(Page *page, const char *before, const char *string, const char *after) {
    text_format(&page->scratch, "%.*s", 4 * LONGEST_LINE + 1, string);
    add_element(page->text, before, &page->scratch, LONGEST_LINE, after);
}

static void add_head(Page *page) {
    const linsweep_result *result = page->explanation->result;
    const char *verdict = verdict_name(result->verdict);
    text_format(page->text,
                "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
                "'unsafe-inline'\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>%s: ",
                verdict);
    add_string(page, "", result->history, "</title>\n<style>\n");
    for (const char *const *piece = page_style; *piece; piece++)
        text_add(page->text, *piece);
    text_format(page->text, "</style>\n<header><span class=\"verdict %s\">%s</span>", verdict, verdict);
    add_string(page, "<code>", result->history, "</code>");
    add_string(page, "<span class=\"quiet\">", text_string(&page->prose.scope), "</span></header>\n");
    add_string(page, "<h1>", text_string(&page->prose.headline), "</h1>\n");
}

static void add_notes(Page *page) {
    const linsweep_result *result = page->explanation->result;
    text_add(page->text, "<dl>");
    for (const char *reason = NULL; (reason = strings_after(&page->prose.reasons, reason));)
        add_string(page, "<dt>why</dt><dd>", reason, "</dd>\n");
    for (const char *hint = NULL; (hint = strings_after(&page->explanation->hints, hint));) {
        text_add(&page->scratch, hint); /* whole, since it may be pasted */
        add_element(page->text, "<dt>hint</dt><dd>", &page->scratch, LARGEST_PAGE, "</dd>\n");
    }
    for (size_t i = 0; i < result->warning_count; i++)
        add_string(page, "<dt>warning</dt><dd>", result->warnings[i], "</dd>\n");
    text_add(page->text, "</dl>\n");
}

static void open_table(Page *page, const char *summary, const char *last) {
    text_format(page->text, "<details><summary>%s</summary><table>\n<tr><th>%ss%s<th>operation<th>%s\n",
                summary, position_unit(page->explanation->rechecker.history),
                page->prose.names_processes ? "<th>process" : "", last);
}

static void add_row(Page *page, OperationId id, const Operation *shown, const char *last) {
    const Rechecker *rechecker = &page->explanation->rechecker;
    phrase_positions(rechecker->history, shown, &page->scratch);
    add_element(page->text, "<tr><td>", &page->scratch, LONGEST_CELL, "");
    if (has_process(rechecker->history, shown))
        quote_value(rechecker->values, shown->process, &page->scratch);
    if (page->prose.names_processes)
        add_element(page->text, "<td>", &page->scratch, LONGEST_CELL, "");
    phrase_label(page->explanation, id, shown, "\xe2\x86\x92", &page->scratch);
    add_element(page->text, "<td>", &page->scratch, LONGEST_CELL, "");
    text_format(&page->scratch, "%.*s", 4 * LONGEST_CELL + 1, last);
    add_element(page->text, "<td>", &page->scratch, LONGEST_CELL, "\n");
}

static void add_counterexample(Page *page) {
    const Explanation *explanation = page->explanation;
    TimelineLayout layout = {0};
    layout_of_counterexample(explanation, page->most, &layout);
    text_add(page->text, "<h2>Counterexample</h2>\n");
    if (page->prose.start.length)
        add_string(page, "<p>", text_string(&page->prose.start), "</p>\n");
    for (const char *state = NULL; (state = strings_after(&page->prose.states, state));)
        add_string(page, "<p class=\"start\"><code>", state, "</code></p>\n");
    add_string(page, "<p>", text_string(&page->prose.caption), "");
    if (layout.bars.count < explanation->diagnosis.minimal.count)
        text_format(page->text, " The last %zu are shown.", layout.bars.count);
    text_add(page->text, "</p>\n");
    add_chart(explanation, &layout, "counterexample", page->text);
    open_table(page, "As a table", "");
    for (size_t i = 0; i < layout.bars.count; i++) {
        const Bar *bar = &layout.bars.items[i];
        add_row(page, bar->id, shown_operation(&layout, bar),
                bar->is_failing ? phrase_blame(explanation) : phrase_note(&layout, bar));
    }
    text_add(page->text, "</table></details>\n");
    layout_free(&layout);
}

static void add_window_note(Page *page, const TimelineLayout *layout) {
    const History *history = page->explanation->rechecker.history;
    if (layout->from || (layout->to != TIME_NEVER && page->explanation->time == TIME_NEVER)) {
        phrase_position(history, layout->from ? layout->from : layout->to, &page->scratch);
        add_element(page->text, layout->from ? " From " : " Shown up to ", &page->scratch, LONGEST_LINE, ".");
    }
    text_add(page->text, "</p>\n");
}

static void add_task(Page *page) {
    const Explanation *explanation = page->explanation;
    TimelineLayout layout = {0};
    layout_of_task(explanation, page->most, &layout);
    if (explanation->verdict == LINSWEEP_INVALID)
        text_format(page->text, "<h2>What led up to it</h2>\n<p>%s",
                    explanation->order.steps.count ? "One order that explains everything before the failure."
                                                   : "The operations before the failure.");
    else
        add_string(page,
                   explanation->verdict == LINSWEEP_VALID ? "<h2>Witness</h2>\n<p>"
                                                          : "<h2>Where the search stopped</h2>\n<p>",
                   text_string(&page->prose.caption), "");
    add_window_note(page, &layout);
    add_chart(explanation, &layout, "history", page->text);
    layout_free(&layout);
}

static void add_legend(Page *page) {
    text_add(page->text, "<ul class=\"legend\">");
    if (page->explanation->verdict == LINSWEEP_INVALID)
        text_format(page->text,
                    "<li><u class=\"culprit\"></u>%s<li><u class=\"involved\"></u>in the counterexample",
                    phrase_blame(page->explanation));
    text_add(page->text,
             "<li><u></u>completed<li><u class=\"crashed\"></u>crashed: may take effect at any later time"
             "<li><u class=\"failed\"></u>failed<li><i></i>takes effect</ul>\n");
}

static void add_order(Page *page) {
    const ShownOrder *order = &page->explanation->order;
    size_t count = MIN(order->steps.count, page->most);
    size_t first = page->explanation->verdict == LINSWEEP_VALID ? 0 : order->steps.count - count;
    open_table(page,
               count == order->total                          ? "The order, step by step"
               : page->explanation->verdict == LINSWEEP_VALID ? "The first steps of the order"
                                                              : "The last steps of the order",
               "state after");
    for (size_t i = first; i < first + count; i++) {
        const ShownStep *step = &order->steps.items[i];
        add_row(page, step->id, rechecker_operation(&page->explanation->rechecker, step->id), step->state);
    }
    text_add(page->text, "</table></details>\n");
}

static void add_body(Page *page) {
    const Explanation *explanation = page->explanation;
    const Rules *rules = &explanation->rechecker.rules;
    add_notes(page);
    bool stopped_short = explanation->verdict == LINSWEEP_INVALID && !explanation->diagnosis.minimal.count;
    if (stopped_short)
        add_string(page, "<p>", text_string(&page->prose.caption), "</p>\n");
    else if (explanation->verdict == LINSWEEP_INVALID)
        add_counterexample(page);
    if (explanation->rechecker.objects && !stopped_short) {
        add_task(page);
        add_legend(page);
        if (explanation->order.steps.count)
            add_order(page);
    }
    text_add(page->text, "<footer>");
    if (rules->model) {
        add_string(page, "Model ", rules->model->info.name, "");
        text_format(page->text, ", condition %s. ", condition_name(rules->condition));
    }
    text_add(page->text,
             "Time runs left to right, by order of events. Point at an operation, or tab to it, for "
             "details. linsweep " LINSWEEP_VERSION "</footer>\n</html>\n");
}

void render_page(const Explanation *explanation, Text *text) {
    Page page = {.explanation = explanation,
                 .most = explanation->verdict == LINSWEEP_VALID ? OF_A_WITNESS : BEFORE_A_FAILURE,
                 .text = text};
    bool ok = prose_write(explanation, &page.prose);
    do {
        text_clear(text);
        add_head(&page);
        add_body(&page);
        page.most /= 2;
    } while (text->length > LARGEST_PAGE && page.most);
    text->failed |= !ok;
    prose_free(&page.prose);
    text_free(&page.scratch);
}
