#include "explain/render/page/section.h"

#include "base/escape.h"
#include "explain/kind/kind.h"

enum { LONGEST_LINE = 600, LONGEST_CELL = 200, MOST_STEPS_LISTED = 100 };

static void add_cut(Text *page, const char *before, const char *string, size_t characters,
                    const char *after) {
    Text cut = {0};
    text_format(&cut, "%.*s", (int)(4 * characters + 1), string);
    shorten(&cut, characters);
    text_add(page, before);
    escape_add(page, ESCAPE_MARKUP, text_string(&cut));
    text_add(page, after);
    page->failed |= cut.failed;
    text_free(&cut);
}

void add_element(Text *page, const char *before, const char *string, const char *after) {
    add_cut(page, before, string, LONGEST_LINE, after);
}

/* Empties the text. */
static void add_cell(Text *page, const char *before, Text *text) {
    add_cut(page, before, text_string(text), LONGEST_CELL, "");
    page->failed |= text->failed;
    text_free(text);
}

/* ---- Notes ---- */

/* Appends the faults from `first` on that one operation caused and that are active during another. Returns
 * the index after them. */
static size_t name_faults(const PageSection *section, size_t first, const Operation *during, Text *list) {
    const Rechecker *rechecker = &section->explanation->rechecker;
    const NemesisFault *faults = section->faults->items;
    text_format(list, "%s%s", list->length ? "; " : "", faults[first].name);
    size_t end = first;
    for (; end < section->faults->count && faults[end].start == faults[first].start; end++) {
        if (faults[end].node == VALUE_ABSENT ||
            !fault_overlaps(&faults[end], during->call, during->completion))
            continue;
        text_add(list, " ");
        quote_value(rechecker->values, faults[end].node, list);
    }
    text_add(list, " from ");
    phrase_position(rechecker->history, faults[first].start, list);
    return end;
}

static void add_active_faults(const PageSection *section, Text *page) {
    const Explanation *explanation = section->explanation;
    const Operation *failing =
        rechecker_operation(&explanation->rechecker, explanation->diagnosis.failure.failing);
    Text list = {0};
    for (size_t i = 0; i < section->faults->count && list.length <= 4 * (size_t)LONGEST_LINE;)
        i = fault_overlaps(&section->faults->items[i], failing->call, failing->completion)
                ? name_faults(section, i, failing, &list)
                : i + 1;
    if (list.length)
        add_element(page, "<dt>during</dt><dd>", text_string(&list), "</dd>\n");
    page->failed |= list.failed;
    text_free(&list);
}

static void add_notes(const PageSection *section, Text *page) {
    const Explanation *explanation = section->explanation;
    text_add(page, "<dl>");
    for (const char *reason = NULL; (reason = strings_after(&section->prose->reasons, reason));)
        add_element(page, "<dt>why</dt><dd>", reason, "</dd>\n");
    if (explanation->diagnosis.is_located) {
        const char *kind = kind_name(&explanation->diagnosis);
        add_element(page, "<dt>kind</dt><dd><b>", kind, "</b>: ");
        add_element(page, "", kind_meaning(kind), "</dd>\n");
        add_active_faults(section, page);
    }
    for (const char *hint = NULL; (hint = strings_after(&explanation->hints, hint));)
        add_cut(page, "<dt>hint</dt><dd>", hint, strlen(hint), "</dd>\n"); /* whole, since it may be pasted */
    for (size_t i = 0; !section->number && i < explanation->result->warning_count; i++)
        add_element(page, "<dt>warning</dt><dd>", explanation->result->warnings[i], "</dd>\n");
    text_add(page, "</dl>\n");
}

/* ---- Tables ---- */

/* It is open for a reader without script. */
static void open_table(const PageSection *section, const char *summary, const char *last, Text *page) {
    text_format(page, "<details open><summary>%s</summary><div><table>\n<tr><th>%ss%s<th>operation<th>%s\n",
                summary, position_unit(section->explanation->rechecker.history),
                section->prose->names_processes ? "<th>process" : "", last);
}

static void close_table(Text *page) { text_add(page, "</table></div></details>\n"); }

static void add_row(const PageSection *section, OperationId id, const Operation *shown, const char *last,
                    Text *page) {
    const Rechecker *rechecker = &section->explanation->rechecker;
    Text cell = {0};
    phrase_positions(rechecker->history, shown, &cell);
    add_cell(page, "<tr><td>", &cell);
    if (has_process(rechecker->history, shown))
        quote_value(rechecker->values, shown->process, &cell);
    if (section->prose->names_processes)
        add_cell(page, "<td>", &cell);
    phrase_label(section->explanation, id, shown, "\xe2\x86\x92", &cell);
    add_cell(page, "<td>", &cell);
    add_cut(page, "<td>", last, LONGEST_CELL, "\n");
}

static void add_counterexample(const PageSection *section, Text *page) {
    const Prose *prose = section->prose;
    const TimelineLayout *layout = section->counterexample;
    text_add(page, "<h2>Counterexample</h2>\n");
    if (prose->start.length)
        add_element(page, "<p>", text_string(&prose->start), "</p>\n");
    for (const char *state = NULL; (state = strings_after(&prose->states, state));)
        add_element(page, "<p class=\"start\"><code>", state, "</code></p>\n");
    add_element(page, "<p class=\"caption\">", text_string(&prose->caption), "");
    if (layout->bars.count < section->explanation->diagnosis.minimal.count)
        text_format(page, " The last %zu are shown.", layout->bars.count);
    text_add(page, "</p>\n<figure class=\"counterexample\"></figure>\n");
    open_table(section, "As a table", "", page);
    for (size_t i = 0; i < layout->bars.count; i++) {
        const Bar *bar = &layout->bars.items[i];
        add_row(section, bar->id, shown_operation(bar),
                bar->is_failing ? phrase_blame(section->explanation) : phrase_note(layout, bar), page);
    }
    close_table(page);
}

static void add_order(const PageSection *section, Text *page) {
    const Explanation *explanation = section->explanation;
    const ShownOrder *order = &explanation->order;
    bool is_witness = explanation->verdict == LINSWEEP_VALID;
    size_t count = MIN(order->steps.count, (size_t)MOST_STEPS_LISTED),
           first = is_witness ? 0 : order->steps.count - count;
    static const char *const summaries[2][2] = {
        {"The last steps of one order before the failure", "One order before the failure, step by step"},
        {"The first steps of the order", "The order, step by step"}};
    open_table(section, summaries[is_witness][count == order->total], "state after", page);
    for (size_t i = first; i < first + count; i++) {
        const ShownStep *step = &order->steps.items[i];
        add_row(section, step->id, rechecker_operation(&explanation->rechecker, step->id), step->state, page);
    }
    close_table(page);
}

void add_section(const PageSection *section, Text *page) {
    const Explanation *explanation = section->explanation;
    const Prose *prose = section->prose;
    text_format(page, "<section data-task=\"%zu\">", section->number);
    add_element(page, "<h1>", text_string(&prose->headline), "</h1>\n");
    add_notes(section, page);
    if (section->counterexample->bars.count)
        add_counterexample(section, page);
    else if (prose->caption.length)
        add_element(page, "<p class=\"caption\">", text_string(&prose->caption), "</p>\n");
    if (!section->number && explanation->order.steps.count)
        add_order(section, page);
    text_add(page, "</section>\n");
}
