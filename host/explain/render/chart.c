/* A timeline as HTML. Positions are counted in characters, and columns are spread until every label fits its
 * bar. The style sheet turns positions into shares of the width, so that zooming, like the details on hover
 * or focus, needs no script. */
#include "explain/render/chart.h"

#include "base/escape.h"
#include "explain/render/prose.h"

#include <inttypes.h>

enum { LONGEST_LABEL = 36, LONGEST_STATE = 24, LONGEST_LANE_NAME = 16, LONGEST_DETAIL = 200 };
enum { LEAST_GAP = 2, PADDING = 3, MOST_STATES_LISTED = 6 };
static const char arrow[] = "\xe2\x86\x92";

typedef struct {
    const Explanation *explanation;
    const TimelineLayout *layout;
    Text *page;
    Text scratch;
    Words x; /* by column */
    Words starts,
        needs; /* by column: for a label that ends there, the column where it begins, and its width */
} Chart;

void add_element(Text *page, const char *before, Text *scratch, size_t characters, const char *after) {
    shorten(scratch, characters);
    text_add(page, before);
    escape_add(page, ESCAPE_MARKUP, text_string(scratch));
    text_add(page, after);
    page->failed |= scratch->failed;
    text_clear(scratch);
}

static const ShownStep *step_at(const Chart *chart, size_t step) {
    return &chart->explanation->order.steps.items[step];
}

static uint32_t column_of_step(const Chart *chart, size_t step) {
    return step < chart->layout->end_step ? step_column(chart->layout, &chart->explanation->order, step)
                                          : (uint32_t)chart->layout->columns.count - 1;
}

/* The first step after this one that changes the state. */
static size_t end_of_state(const Chart *chart, size_t step) {
    size_t end = step + 1;
    while (end < chart->layout->end_step &&
           strcmp(step_at(chart, end)->state, step_at(chart, step)->state) == 0)
        end++;
    return end;
}

/* Each event of the nemesis lasts until its next. */
static uint32_t end_of_nemesis_event(const Chart *chart, size_t index) {
    const NemesisEvent *events = chart->explanation->rechecker.history->nemesis_events;
    return event_column(chart->layout,
                        index + 1 < chart->layout->end_nemesis ? events[index + 1].time : TIME_NEVER);
}

static bool has_states(const Chart *chart) {
    const TimelineLayout *layout = chart->layout;
    return layout->first_step < layout->end_step && *step_at(chart, layout->first_step)->state;
}

static bool is_step_of(const Chart *chart, size_t step, const Bar *bar) {
    return rechecker_operation(&chart->explanation->rechecker, step_at(chart, step)->id) == bar->operation;
}

/* Without real time a step has no place on the chart, so a label gives its number in the order. */
static void write_label(Chart *chart, const Bar *bar) {
    const Explanation *explanation = chart->explanation;
    for (size_t i = 0;
         !keeps_real_time(explanation->rechecker.rules.condition) && i < explanation->order.steps.count; i++)
        if (is_step_of(chart, i, bar)) {
            text_format(&chart->scratch, "#%zu ", i + 1);
            break;
        }
    phrase_label(explanation, bar->id, shown_operation(chart->layout, bar), arrow, &chart->scratch);
}

/* ---- Layout ---- */

static void reserve(Chart *chart, uint32_t first, uint32_t last, size_t longest) {
    Word width = (Word)MIN(count_characters(text_string(&chart->scratch)), longest) + PADDING;
    text_clear(&chart->scratch);
    if (first >= last)
        first = last ? last - 1 : 0;
    /* Only the right edge ends several labels. */
    chart->starts.items[last] = MAX(chart->starts.items[last], first);
    chart->needs.items[last] = MAX(chart->needs.items[last], width);
}

static bool spread_columns(Chart *chart) {
    const TimelineLayout *layout = chart->layout;
    size_t columns = layout->columns.count;
    if (!columns || !words_fill(&chart->x, columns, 0) || !words_fill(&chart->starts, columns, 0) ||
        !words_fill(&chart->needs, columns, 0))
        return false;
    for (size_t i = 0; i < layout->bars.count; i++) {
        const Bar *bar = &layout->bars.items[i];
        write_label(chart, bar);
        reserve(chart, bar->first, bar->last ? bar->last : (uint32_t)columns - 1, LONGEST_LABEL);
    }
    for (size_t step = layout->first_step; has_states(chart) && step < layout->end_step;
         step = end_of_state(chart, step)) {
        text_format(&chart->scratch, "%.*s", 4 * LONGEST_STATE, step_at(chart, step)->state);
        reserve(chart, column_of_step(chart, step), column_of_step(chart, end_of_state(chart, step)),
                LONGEST_STATE);
    }
    for (size_t i = layout->first_nemesis; i < layout->end_nemesis; i++) {
        const NemesisEvent *event = &chart->explanation->rechecker.history->nemesis_events[i];
        quote_value(chart->explanation->rechecker.values, event->f, &chart->scratch);
        reserve(chart, event_column(layout, event->time), end_of_nemesis_event(chart, i), LONGEST_LABEL);
    }
    Word *x = chart->x.items;
    for (size_t i = 1; i < columns; i++)
        x[i] = MAX(x[i - 1] + LEAST_GAP, x[chart->starts.items[i]] + chart->needs.items[i]);
    return true;
}

/* ---- Drawing ---- */

static void open_span(Chart *chart, const char *classes, uint32_t first, uint32_t last, bool focusable) {
    text_format(chart->page, "<div class=\"%s\" style=\"--a:%" PRIu32 ";--b:%" PRIu32 "\"%s>", classes,
                chart->x.items[first], chart->x.items[last], focusable ? " tabindex=\"0\"" : "");
}

static void open_lane(Chart *chart, const char *classes) {
    text_format(chart->page, "<div class=\"lane%s\">", classes);
    add_element(chart->page, "<b>", &chart->scratch, LONGEST_LANE_NAME, "</b><div class=\"track\">");
}

static void close_lane(Chart *chart) { text_add(chart->page, "</div></div>\n"); }

static void write_states_after(Chart *chart, const Bar *bar) {
    const TimelineLayout *layout = chart->layout;
    size_t listed = 0;
    for (size_t step = layout->first_step; step < layout->end_step && listed < MOST_STATES_LISTED; step++)
        if (is_step_of(chart, step, bar) && *step_at(chart, step)->state)
            text_format(&chart->scratch, "%s%.*s", listed++ ? ", then " : "the state after it is ",
                        4 * LONGEST_DETAIL, step_at(chart, step)->state);
}

static void add_details(Chart *chart, const Bar *bar) {
    const Rechecker *rechecker = &chart->explanation->rechecker;
    const char *note = phrase_note(chart->layout, bar);
    phrase_label(chart->explanation, bar->id, bar->operation, arrow, &chart->scratch);
    add_element(chart->page, "<aside><code>", &chart->scratch, LONGEST_DETAIL, "</code>");
    phrase_origin(rechecker, bar->operation, &chart->scratch);
    text_format(&chart->scratch, "%s%s", *note ? ", " : "", note);
    if (bar->is_failing)
        text_format(&chart->scratch, ", %s", phrase_blame(chart->explanation));
    add_element(chart->page, "<p>", &chart->scratch, LONGEST_DETAIL, "</p>");
    if (bar->is_failing)
        phrase_states_at_failure(chart->explanation, &chart->scratch);
    else
        write_states_after(chart, bar);
    if (chart->scratch.length)
        add_element(chart->page, "<p>", &chart->scratch, LONGEST_DETAIL, "</p>");
    text_add(chart->page, "</aside>");
}

static bool is_drawn_crashed(const TimelineLayout *layout, const Bar *bar) {
    return bar->operation->outcome == OUTCOME_INFO || (layout->is_excerpt && is_crashed(bar->entry));
}

static void add_bar(Chart *chart, const Bar *bar) {
    const TimelineLayout *layout = chart->layout;
    uint32_t edge = (uint32_t)layout->columns.count - 1, last = bar->last ? bar->last : edge;
    bool crashed = is_drawn_crashed(layout, bar);
    char classes[64];
    snprintf(classes, sizeof classes, "op%s%s%s",
             bar->is_failing ? " culprit"
             : bar->entry    ? " involved"
                             : "",
             crashed ? " crashed" : "",
             bar->operation->outcome == OUTCOME_FAIL && !bar->entry ? " failed" : "");
    const Function *function = function_of(&chart->explanation->rechecker.rules, bar->operation);
    if (crashed && last < edge && function && !function->reads_only) {
        open_span(chart, "tail", last, edge, false);
        write_label(chart, bar);
        add_element(chart->page, "<span>", &chart->scratch, LONGEST_LABEL, "</span></div>");
    }
    open_span(chart, classes, bar->first, last, true);
    write_label(chart, bar);
    add_element(chart->page, "<span>", &chart->scratch, LONGEST_LABEL, "</span>");
    add_details(chart, bar);
    text_add(chart->page, "</div>");
    for (size_t step = layout->first_step; step < layout->end_step; step++)
        if (is_step_of(chart, step, bar))
            text_format(chart->page, "<i style=\"--a:%" PRIu32 "\"></i>",
                        chart->x.items[column_of_step(chart, step)]);
}

static int by_process(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

/* Where the chart leads up to something, the processes that were active last come first. */
static void add_processes(Chart *chart) {
    const TimelineLayout *layout = chart->layout;
    const Values *values = chart->explanation->rechecker.values;
    Index processes = {0};
    for (size_t i = layout->bars.count; i-- > 0;)
        if (has_process(chart->explanation->rechecker.history, layout->bars.items[i].operation))
            index_add(&processes, layout->bars.items[i].operation->process);
    if (processes.keys.count && (layout->is_excerpt || chart->explanation->time == TIME_NEVER))
        qsort(processes.keys.items, processes.keys.count, sizeof(uint64_t), by_process);
    for (size_t lane = 0; lane < processes.keys.count; lane++) {
        Value process = (Value)processes.keys.items[lane];
        text_add(&chart->scratch, value_kind(values, process) == KIND_INTEGER ? "process " : "");
        quote_value(values, process, &chart->scratch);
        open_lane(chart, "");
        for (size_t i = 0; i < layout->bars.count; i++)
            if (layout->bars.items[i].operation->process == process)
                add_bar(chart, &layout->bars.items[i]);
        close_lane(chart);
    }
    chart->page->failed |= processes.failed;
    index_free(&processes);
}

/* Operations whose source names no process share lanes that have no name. */
static void add_unnamed_lanes(Chart *chart) {
    const TimelineLayout *layout = chart->layout;
    Words left = {0};
    for (Word i = 0; i < layout->bars.count; i++)
        if (!has_process(chart->explanation->rechecker.history, layout->bars.items[i].operation))
            chart->page->failed |= !ARRAY_PUSH(left, i);
    while (left.count) {
        size_t count = left.count;
        uint32_t free_from = left.count = 0;
        open_lane(chart, "");
        for (size_t i = 0; i < count; i++) {
            const Bar *bar = &layout->bars.items[left.items[i]];
            if (bar->first < free_from) {
                left.items[left.count++] = left.items[i];
                continue;
            }
            add_bar(chart, bar);
            free_from = is_drawn_crashed(layout, bar) || !bar->last ? UINT32_MAX : bar->last + 1;
        }
        close_lane(chart);
    }
    ARRAY_FREE(left);
}

static void add_states(Chart *chart) {
    text_add(&chart->scratch, "state");
    open_lane(chart, " states");
    for (size_t step = chart->layout->first_step; step < chart->layout->end_step;
         step = end_of_state(chart, step)) {
        open_span(chart, "state", column_of_step(chart, step),
                  column_of_step(chart, end_of_state(chart, step)), true);
        text_format(&chart->scratch, "%.*s", 4 * LONGEST_STATE + 1, step_at(chart, step)->state);
        add_element(chart->page, "<span>", &chart->scratch, LONGEST_STATE, "</span>");
        text_format(&chart->scratch, "%.*s", 4 * LONGEST_DETAIL + 1, step_at(chart, step)->state);
        add_element(chart->page, "<aside><code>", &chart->scratch, LONGEST_DETAIL, "</code>");
        text_add(&chart->scratch, "the state after ");
        phrase_mention(&chart->explanation->rechecker, step_at(chart, step)->id, &chart->scratch);
        add_element(chart->page, "<p>", &chart->scratch, LONGEST_DETAIL, "</p></aside></div>");
    }
    close_lane(chart);
}

static void add_nemesis(Chart *chart) {
    const TimelineLayout *layout = chart->layout;
    const Rechecker *rechecker = &chart->explanation->rechecker;
    text_add(&chart->scratch, "nemesis");
    open_lane(chart, "");
    for (size_t i = layout->first_nemesis; i < layout->end_nemesis; i++) {
        const NemesisEvent *event = &rechecker->history->nemesis_events[i];
        open_span(chart, "nemesis", event_column(layout, event->time), end_of_nemesis_event(chart, i), true);
        quote_value(rechecker->values, event->f, &chart->scratch);
        add_element(chart->page, "<span>", &chart->scratch, LONGEST_LABEL, "</span>");
        quote_value(rechecker->values, event->f, &chart->scratch);
        if (event->value != VALUE_NIL) {
            text_add(&chart->scratch, " ");
            quote_value(rechecker->values, event->value, &chart->scratch);
        }
        add_element(chart->page, "<aside><code>", &chart->scratch, LONGEST_DETAIL, "</code>");
        phrase_position(rechecker->history, event->time, &chart->scratch);
        add_element(chart->page, "<p>nemesis, ", &chart->scratch, LONGEST_DETAIL, "</p></aside></div>");
    }
    close_lane(chart);
}

static void add_zoom(Text *page, const char *name) {
    static const char *const levels[] = {"fit", "25", "50", "100", "200"};
    text_add(page, "<fieldset class=\"zoom\" aria-label=\"zoom\">");
    for (size_t i = 0; i < LENGTH(levels); i++)
        text_format(page, "<label><input type=\"radio\" name=\"%s\" value=\"%s\"%s>%s%s</label>", name,
                    levels[i], strcmp(levels[i], "100") == 0 ? " checked" : "", levels[i], i ? "%" : "");
    text_add(page, "</fieldset>");
}

void add_chart(const Explanation *explanation, const TimelineLayout *layout, const char *name, Text *page) {
    Chart chart = {.explanation = explanation, .layout = layout, .page = page};
    if (spread_columns(&chart)) {
        text_format(page, "<figure id=\"%s\">", name);
        add_zoom(page, name);
        text_format(page, "<div class=\"chart%s\"><div class=\"plot\" style=\"--n:%" PRIu32 "\">\n",
                    explanation->time == TIME_NEVER ? "" : " from-end", chart.x.items[chart.x.count - 1]);
        if (has_states(&chart))
            add_states(&chart);
        if (layout->first_nemesis < layout->end_nemesis)
            add_nemesis(&chart);
        add_processes(&chart);
        add_unnamed_lanes(&chart);
        text_add(page, "</div></div></figure>\n");
    } else {
        page->failed = true;
    }
    text_free(&chart.scratch);
    ARRAY_FREE(chart.x);
    ARRAY_FREE(chart.starts);
    ARRAY_FREE(chart.needs);
}
