#include "cli/triage/kinds_section.h"

#include "cli/folded_rows.h"
#include "cli/result_text.h"
#include "cli/terminal.h"
#include "cli/triage/listing.h"
#include "cli/triage/reread.h"
#include "cli/triage/runs.h"

/* Divided evenly among the kinds. Further rows have only the failure's line, to keep the page small. */
enum { MOST_SENTENCES = 50000 };

static double percent(uint64_t part, uint64_t whole) { return 100.0 * (double)part / (double)whole; }

static void add_fault(Text *html, const char *name, uint64_t count, const FailureGroup *group) {
    text_format(html, "<span style=\"--share:%.0f%%\">", percent(count, group->with_nemesis));
    escape_add(html, ESCAPE_MARKUP, name);
    text_format(html, " <b>%s</b></span> ", grouped(count).text);
}

static void add_faults(Text *html, const FailureGroup *group) {
    if (!group->with_nemesis)
        return;
    text_add(html, "<dt>Active faults<dd class=\"faults\">");
    for (size_t i = 0; i < group->faults.count; i++)
        add_fault(html, group->faults.items[i].name, group->faults.items[i].count, group);
    if (group->without_fault)
        add_fault(html, "none", group->without_fault, group);
    if (group->with_nemesis < group->failures.count)
        text_format(html, "<small>of the %s with a nemesis</small>", grouped(group->with_nemesis).text);
    text_add(html, "\n");
}

static void add_example(Text *html, const Failures *failures, const FailureGroup *group) {
    const FailedObject *example = &failures->objects.items[group->example],
                       *hinted = find_hinted(failures, group);
    text_add(html, "<dt>Smallest<dd class=\"example\"><code>");
    add_failure_name(html, ESCAPE_MARKUP, failures, example);
    text_add(html, "</code> (");
    add_example_size(html, failures, example);
    text_add(html, ")<br>");
    add_what_failed(html, ESCAPE_MARKUP, &example->finding);
    text_add(html, "\n<dt>Explain<dd><code class=\"command\">");
    add_command(html, ESCAPE_MARKUP, failures, example);
    text_add(html, "</code>\n");
    for (size_t i = 0; hinted && i < hinted->finding.hint_count; i++) {
        text_add(html, i ? "<dd><code>" : "<dt>Hint<dd><code>");
        add_failure_name(html, ESCAPE_MARKUP, failures, hinted);
        text_add(html, "</code>: ");
        escape_add(html, ESCAPE_MARKUP, hinted->finding.hints[i]);
    }
}

/* The frame keeps the two pages' styles apart, and its sandbox keeps the inner one's script from the outer.
 */
static void add_timeline(Text *html, const Failures *failures, const FailureGroup *group) {
    Text page = {0};
    linsweep_error why;
    if (render_timeline(failures, &failures->objects.items[group->example], &page, &why)) {
        text_add(html, "<details class=\"timeline\"><summary>Timeline of the smallest</summary>"
                       "<iframe title=\"Timeline\" sandbox=\"allow-scripts\" srcdoc=\"");
        escape_add(html, ESCAPE_MARKUP, text_string(&page));
        text_add(html, "\"></iframe></details>\n");
    } else {
        text_add(html, "<p class=\"note\">No timeline: ");
        escape_add(html, ESCAPE_MARKUP, why.message);
        text_add(html, ".</p>\n");
    }
    html->failed |= page.failed;
    text_free(&page);
}

/* Each run's rows follow one that has the start of its command, and give the rest. */
static void add_rows(FoldedRows *rows, const Failures *failures, const FailureGroup *group) {
    Text part = {0};
    for (size_t i = 0, run = SIZE_MAX; i < group->failures.count; i++) {
        const FailedObject *object = &failures->objects.items[group->failures.items[i]];
        Text *row = rows_next(rows);
        if (rows_are_on_new_fold(rows) || history_of(failures, object)->run != run) {
            run = history_of(failures, object)->run;
            text_clear(&part);
            add_command_start(&part, &failures->runs.items[run]);
            text_add(row, "<tr><th colspan=\"2\"><code>");
            escape_add(row, ESCAPE_MARKUP, text_string(&part));
            text_add(row, "</code> and then:\n");
        }
        text_clear(&part);
        add_command_end(&part, failures, object);
        text_add(row, "<tr><td>");
        escape_add(row, ESCAPE_MARKUP, text_string(&part));
        text_add(row, "<td>");
        linsweep_finding shown = object->finding;
        shown.sentence = i < MOST_SENTENCES / failures->groups.count ? shown.sentence : NULL;
        add_what_failed(row, ESCAPE_MARKUP, &shown);
        text_add(row, "\n");
        row->failed |= part.failed;
    }
    text_free(&part);
}

static void add_kind(Text *html, const Failures *failures, const FailureGroup *group) {
    text_format(html, "<section class=\"kind invalid\" style=\"--share:%.1f%%\"><h3><b>%s</b> ",
                percent(group->failures.count, failures->objects.count), grouped(group->failures.count).text);
    escape_add(html, ESCAPE_MARKUP, group->name);
    text_format(html, "</h3><p class=\"meaning\">%s</p>\n<dl>", group_meaning(group));
    add_faults(html, group);
    add_example(html, failures, group);
    text_add(html, "</dl>\n");
    add_timeline(html, failures, group);
    text_format(html, "<details class=\"all\"><summary>%s%s", group->failures.count > 1 ? "All " : "",
                counted(group->failures.count, "failure", "failures").text);
    if (group->histories != group->failures.count)
        text_format(html, ", in %s", counted(group->histories, "history", "histories").text);
    text_add(html, "</summary>");
    FoldedRows rows = {0};
    add_rows(&rows, failures, group);
    add_folded_rows(html, &rows);
    rows_free(&rows);
    text_add(html, "</details></section>\n");
}

void add_kinds_section(Text *html, const Failures *failures) {
    if (failures->groups.count)
        text_format(html, "<h2>%s of %s</h2>\n", counted(failures->objects.count, "failure", "failures").text,
                    counted(failures->groups.count, "kind", "kinds").text);
    for (size_t i = 0; i < failures->groups.count; i++)
        add_kind(html, failures, &failures->groups.items[i]);
}
