#include "cli/folded_rows.h"

#include "cli/terminal.h"

Text *rows_next(FoldedRows *rows) {
    if (rows->count++ % ROWS_PER_FOLD == 0)
        rows->html.failed |= !ARRAY_PUSH(rows->starts, rows->html.length);
    return &rows->html;
}

void add_folded_rows(Text *html, const FoldedRows *rows) {
    size_t folds = rows->starts.count;
    html->failed |= rows->html.failed;
    for (size_t i = 0; i < folds && !html->failed; i++) {
        size_t start = rows->starts.items[i],
               end = i + 1 < folds ? rows->starts.items[i + 1] : rows->html.length;
        if (folds > 1)
            text_format(html, "<details class=\"fold\"%s><summary>%s to %s</summary>", i ? "" : " open",
                        grouped(i * ROWS_PER_FOLD + 1).text,
                        grouped(MIN((i + 1) * ROWS_PER_FOLD, rows->count)).text);
        text_add(html, "<table>\n");
        text_append(html, rows->html.bytes + start, end - start);
        text_add(html, folds > 1 ? "</table></details>\n" : "</table>\n");
    }
}

void rows_free(FoldedRows *rows) {
    text_free(&rows->html);
    ARRAY_FREE(rows->starts);
}
