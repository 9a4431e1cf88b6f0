/* An explanation as one HTML page, which loads nothing. Its words are plain HTML, and its script draws the
 * charts from the data at its end. */
#include "explain/render/page/assets.h"
#include "explain/render/page/data.h"
#include "explain/render/page/section.h"
#include "explain/render/render.h"
#include "report/verdict.h"

#include <inttypes.h>

enum { LONGEST_COUNTEREXAMPLE = 200, MOST_SECTION_BYTES = 2 << 20, SECTION_SHARE_OF_ROOM = 8 };
/* For explaining the tasks that are not in focus: all the invalid ones, and then all the valid ones. */
static const double INVALID_SECONDS = 1, VALID_SECONDS = 0.2;
static const double SHARE_OF_ONE_TASK = 0.5; /* of the time that is left */

typedef struct {
    const Explanation *explanation;
    Prose prose;
    Faults faults;
    PageSelection selection;
    PageData data;
    size_t unexplained; /* invalid tasks that are on the page with no section */
    size_t nemesis_events_left_out;
    Text *text;
} Page;

static void add_head(Page *page) {
    const linsweep_result *result = page->explanation->result;
    const char *verdict = verdict_name(result->verdict);
    text_format(page->text,
                "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
                "'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>%s: ",
                verdict);
    add_element(page->text, "", result->history, "</title>\n");
    if (page->explanation->rechecker.objects)
        text_format(page->text, "<script type=\"module\">\n%s</script>\n%s", timeline_script,
                    timeline_templates);
    text_format(page->text, "<style>\n%s</style>\n<header><span class=\"verdict %s\">%s</span>",
                timeline_style, verdict, verdict);
    add_element(page->text, "<code>", result->history, "</code>");
    add_element(page->text, "<span class=\"quiet\">", text_string(&page->prose.scope), "</span></header>\n");
}

/* It has a section only if `prose` is given. */
static void add_task(Page *page, size_t number, const Explanation *explanation, const Prose *prose) {
    TimelineLayout counterexample = {0};
    if (explanation->diagnosis.minimal.count)
        layout_of_counterexample(explanation, LONGEST_COUNTEREXAMPLE, &counterexample);
    if (prose)
        add_section(&(PageSection){explanation, prose, &counterexample, &page->faults, number}, page->text);
    if (explanation->rechecker.objects)
        page_data_add_task(&page->data, explanation, &counterexample,
                           page->selection.tasks.items[number].shown);
    page->text->failed |= counterexample.failed;
    layout_free(&counterexample);
}

static void add_other_task(Page *page, size_t number, double seconds) {
    const SelectedTask *task = &page->selection.tasks.items[number];
    const Explanation as_checked =
        explanation_of_other(page->explanation, task->index, task->verdict, task->finding);
    Explanation other = as_checked;
    bool is_explained =
        seconds > 0 && (task->verdict == LINSWEEP_UNKNOWN || explanation_find_other(&other, seconds));
    Prose prose = {0};
    bool has_section = is_explained && task->verdict != LINSWEEP_VALID;
    page->text->failed |= has_section && !prose_write(&other, &prose);
    add_task(page, number, is_explained ? &other : &as_checked, has_section ? &prose : NULL);
    page->unexplained += task->verdict == LINSWEEP_INVALID && !is_explained;
    prose_free(&prose);
    explanation_free_other(&other);
}

static void add_other_tasks(Page *page) {
    const Explanation *explanation = page->explanation;
    uint64_t most_bytes =
        MIN(rechecker_room(&explanation->rechecker) / SECTION_SHARE_OF_ROOM, (uint64_t)MOST_SECTION_BYTES);
    double deadline =
        MIN(clock_seconds() + INVALID_SECONDS + explanation->result->seconds, explanation->deadline);
    for (size_t number = 1; number < page->selection.tasks.count; number++) {
        double now = clock_seconds();
        if (page->selection.tasks.items[number].verdict == LINSWEEP_VALID)
            deadline = MIN(deadline, now + VALID_SECONDS);
        add_other_task(page, number,
                       page->text->length < most_bytes ? SHARE_OF_ONE_TASK * (deadline - now) : 0);
    }
}

static void add_omissions(Page *page) {
    const PageSelection *selection = &page->selection;
    uint32_t operations = page->explanation->rechecker.history->operation_count;
    Text *text = page->text;
    text_add(text, "<ul class=\"omissions\">");
    if (selection->shown < operations)
        text_format(text, "<li>This page has room for %zu of the history's %" PRIu32 " operations%s.",
                    selection->shown, operations, selection->lacked_memory ? ", within --memory" : "");
    if (selection->tasks_left_out)
        text_format(text,
                    "<li>It leaves out %zu of the keys, and %zu of the invalid ones. <code>--key K</code> "
                    "shows any key.",
                    selection->tasks_left_out, selection->invalid_left_out);
    if (page->unexplained)
        text_format(text,
                    "<li>It gives no reason for %zu of the invalid keys, for lack of time or room. "
                    "<code>--key K</code> explains any key.",
                    page->unexplained);
    if (page->nemesis_events_left_out)
        text_format(text, "<li>It leaves out %zu of the nemesis's records.", page->nemesis_events_left_out);
    text_add(text, "</ul>\n");
}

static void add_footer(Page *page) {
    const Rules *rules = &page->explanation->rechecker.rules;
    text_add(page->text, "<footer>");
    if (rules->model) {
        add_element(page->text, "Model ", rules->model->info.name, "");
        text_format(page->text, ", condition %s. ", condition_name(rules->condition));
    }
    text_add(page->text, "linsweep " LINSWEEP_VERSION "</footer>\n");
}

static void add_text(Text *text, const char *before, Text *content, const char *after) {
    text_add(text, before);
    text_append(text, text_string(content), content->length);
    text_add(text, after);
    text->failed |= content->failed;
    text_free(content);
}

static void add_tasks_and_data(Page *page) {
    const Explanation *explanation = page->explanation;
    if (!find_faults(explanation->rechecker.history, explanation->rechecker.values, &page->faults) ||
        !select_tasks(explanation, &page->selection)) {
        page->text->failed = true;
        return;
    }
    page_data_begin(&page->data, explanation, &page->selection);
    add_task(page, 0, explanation, &page->prose);
    add_other_tasks(page);
    page->nemesis_events_left_out = page_data_end(&page->data, explanation, &page->faults);
    text_add(page->text, "<div id=\"history\"><p class=\"quiet\">The timeline needs script.</p></div>\n");
    add_omissions(page);
    add_text(page->text, "<div id=\"strings\" hidden>", &page->data.strings.lines, "</div>\n");
    add_text(page->text, "<script id=\"data\" type=\"application/json\">", &page->data.json, "</script>\n");
}

void render_page(const Explanation *explanation, Text *text) {
    Page page = {.explanation = explanation, .text = text};
    text->failed |= !prose_write(explanation, &page.prose);
    add_head(&page);
    if (explanation->rechecker.objects)
        add_tasks_and_data(&page);
    else
        add_task(&page, 0, explanation, &page.prose);
    add_footer(&page);
    text_add(text, "</html>\n");
    prose_free(&page.prose);
    ARRAY_FREE(page.faults);
    ARRAY_FREE(page.selection.tasks);
    page_data_free(&page.data);
}
