/* The rows of an HTML table, any number of them. A browser lays out only what is unfolded, so many rows go in
 * several folds. Zeroed rows are empty. */
#ifndef CLI_FOLDED_ROWS_H
#define CLI_FOLDED_ROWS_H

#include "base/array.h"
#include "base/text.h"

enum { ROWS_PER_FOLD = 500 };

typedef struct {
    Text html;
    ARRAY(size_t) starts; /* of each fold, in the HTML */
    size_t count;
} FoldedRows;

/* Begins a row, and returns the text to which its HTML is to be appended. */
Text *rows_next(FoldedRows *rows);
static inline bool rows_are_on_new_fold(const FoldedRows *rows) { return rows->count % ROWS_PER_FOLD == 1; }

void add_folded_rows(Text *html, const FoldedRows *rows);
void rows_free(FoldedRows *rows);

#endif
