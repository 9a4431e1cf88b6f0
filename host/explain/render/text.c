/* An explanation for a terminal: a sentence, then a table with a line for each operation. */
#include "base/escape.h"
#include "explain/kind/kind.h"
#include "explain/render/prose.h"
#include "explain/render/render.h"
#include "report/verdict.h"

enum { MOST_ROWS = 24, LONGEST_CELL = 44, WIDEST_TIMELINE = 48, LONGEST_STRIDE = 3 };
enum { COLUMNS = 5 };

/* Cells are added row by row, and hold text that is already escaped. */
typedef struct {
    StringList cells;
    size_t count, widths[COLUMNS];
    Text cell; /* the one being written */
} TextTable;

static void end_cell(TextTable *table, size_t longest) {
    size_t start = table->cells.length, *width = &table->widths[table->count++ % COLUMNS];
    shorten(&table->cell, longest);
    escape_add(&table->cells, ESCAPE_TERMINAL, text_string(&table->cell));
    *width = MAX(*width, count_characters(text_string(&table->cells) + start));
    strings_end(&table->cells);
    table->cells.failed |= table->cell.failed;
    text_clear(&table->cell);
}

static void add_cell(TextTable *table, const char *string) {
    text_add(&table->cell, string);
    end_cell(table, 2 * LONGEST_CELL);
}

static void add_heading(TextTable *table, const History *history, const Prose *prose, const char *fourth) {
    text_format(&table->cell, "%ss", position_unit(history));
    end_cell(table, LONGEST_CELL);
    add_cell(table, prose->names_processes ? "process" : "");
    add_cell(table, "operation");
    add_cell(table, fourth);
    add_cell(table, "");
}

/* The first three cells of a row. */
static void add_operation(TextTable *table, const Explanation *explanation, OperationId id,
                          const Operation *shown) {
    phrase_positions(explanation->rechecker.history, shown, &table->cell);
    end_cell(table, 2 * LONGEST_CELL);
    if (has_process(explanation->rechecker.history, shown))
        quote_value(explanation->rechecker.values, shown->process, &table->cell);
    end_cell(table, LONGEST_CELL);
    bool is_opaque = explanation->rechecker.rules.model->state_as_value; /* so no reason repeats the values */
    phrase_label(explanation, id, shown, "->", &table->cell);
    end_cell(table, is_opaque || explanation->diagnosis.anomaly.name ? 2 * LONGEST_CELL : LONGEST_CELL);
}

static void finish_table(TextTable *table, Text *text) {
    size_t index = 0, owed = 0; /* blanks, which are written only before something */
    for (const char *cell = NULL; (cell = strings_after(&table->cells, cell)); index++) {
        size_t column = index % COLUMNS;
        owed = column ? owed + (table->widths[column] ? 2 : 0) : 2;
        if (*cell) {
            text_format(text, "%*s%s", (int)owed, "", cell);
            owed = 0;
        }
        owed += table->widths[column] - count_characters(cell);
        text_add(text, column + 1 == COLUMNS ? "\n" : "");
    }
    text->failed |= table->cells.failed;
    text_free(&table->cells);
    text_free(&table->cell);
}

/* [---] is a completed operation, [===] the one that fails, and [... one that may take effect at any later
 * time. */
static void draw_bar(const TimelineLayout *layout, const Bar *bar, Text *text) {
    size_t columns = layout->columns.count,
           stride = MAX(MIN(WIDEST_TIMELINE / columns, (size_t)LONGEST_STRIDE), 1);
    bool open = is_crashed(bar->entry);
    size_t first = (bar->first - 1) * stride, last = ((open ? columns - 1 : bar->last) - 1) * stride;
    text_format(text, "%*s[", (int)first, "");
    for (size_t x = first + 1; x < last; x++)
        text_add(text, open ? "." : bar->is_failing ? "=" : "-");
    text_add(text, open ? "." : "]");
}

static void add_counterexample(const Explanation *explanation, const Prose *prose, Text *text) {
    TimelineLayout layout = {0};
    TextTable table = {0};
    layout_of_counterexample(explanation, MOST_ROWS, &layout);
    if (layout.bars.count < explanation->diagnosis.minimal.count)
        text_format(text, "  (the first %zu are left out here; --minimal writes them all)\n",
                    explanation->diagnosis.minimal.count - layout.bars.count);
    add_heading(&table, explanation->rechecker.history, prose, "time ->");
    for (size_t i = 0; i < layout.bars.count; i++) {
        const Bar *bar = &layout.bars.items[i];
        const char *note = phrase_note(&layout, bar);
        add_operation(&table, explanation, bar->id, shown_operation(bar));
        draw_bar(&layout, bar, &table.cell);
        end_cell(&table, 2 * WIDEST_TIMELINE);
        if (bar->is_failing)
            text_format(&table.cell, "<- %s%s", phrase_blame(explanation), *note ? "; " : "");
        add_cell(&table, note);
    }
    finish_table(&table, text);
    text->failed |= layout.failed;
    layout_free(&layout);
}

static void add_witness(const Explanation *explanation, const Prose *prose, Text *text) {
    const ShownOrder *order = &explanation->order;
    size_t count = MIN(order->steps.count, (size_t)MOST_ROWS);
    TextTable table = {0};
    add_heading(&table, explanation->rechecker.history, prose,
                *order->steps.items[0].state ? "state after" : "");
    for (size_t i = 0; i < count; i++) {
        const ShownStep *step = &order->steps.items[i];
        const Operation *operation = rechecker_operation(&explanation->rechecker, step->id);
        add_operation(&table, explanation, step->id, operation);
        text_add(&table.cell, step->state);
        end_cell(&table, LONGEST_CELL);
        add_cell(&table, operation->outcome == OUTCOME_INFO ? "crashed, and took effect" : "");
    }
    finish_table(&table, text);
    if (count < order->total)
        text_format(text, "  and %zu more; --json lists them all\n", order->total - count);
}

static void add_line(Text *text, const char *before, const char *line, const char *after) {
    text_add(text, before);
    escape_add(text, ESCAPE_TERMINAL, line);
    text_add(text, after);
}

static void add_notes(Text *text, const StringList *notes, const char *before) {
    text_add(text, notes->length ? "\n" : "");
    for (const char *note = NULL; (note = strings_after(notes, note));)
        add_line(text, before, note, "\n");
}

void render_text(const Explanation *explanation, Text *text) {
    const linsweep_result *result = explanation->result;
    Prose prose = {0};
    text->failed |= !prose_write(explanation, &prose);
    text_format(text, "%-9s", verdict_name(result->verdict));
    add_line(text, "", result->history, ": ");
    add_line(text, "", text_string(&prose.scope), "\n");
    if (prose.headline.length)
        add_line(text, "\n", text_string(&prose.headline), "\n");
    if (prose.start.length)
        add_line(text, "\n", text_string(&prose.start), "\n");
    for (const char *state = NULL; (state = strings_after(&prose.states, state));)
        add_line(text, "  ", state, "\n");
    if (prose.caption.length)
        add_line(text, "\n", text_string(&prose.caption), "\n");
    if (explanation->diagnosis.minimal.count)
        add_counterexample(explanation, &prose, text);
    else if (explanation->order.steps.count)
        add_witness(explanation, &prose, text);
    add_notes(text, &prose.reasons, "why: ");
    if (explanation->diagnosis.is_located) {
        add_line(text, prose.reasons.length ? "kind: " : "\nkind: ", kind_name(&explanation->diagnosis),
                 ": ");
        add_line(text, "", kind_meaning(kind_name(&explanation->diagnosis)), "\n");
    }
    add_notes(text, &explanation->hints, "hint: ");
    if (explanation->task_list.task_count > 1)
        text_add(text, "\n--key K explains another key.\n");
    prose_free(&prose);
}
