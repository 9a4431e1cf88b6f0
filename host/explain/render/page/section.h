/* What a page says of one task in plain HTML, which needs no script: its headline, reasons and tables. */
#ifndef EXPLAIN_RENDER_PAGE_SECTION_H
#define EXPLAIN_RENDER_PAGE_SECTION_H

#include "explain/faults.h"
#include "explain/render/prose.h"

typedef struct {
    const Explanation *explanation;
    const Prose *prose;
    const TimelineLayout *counterexample; /* it has no bars if there is none */
    const Faults *faults;
    size_t number; /* of its task, among those on the page; the one in focus is 0 */
} PageSection;

void add_section(const PageSection *section, Text *page);

/* Appends a line of text from the history, escaped and perhaps cut, between two pieces of markup. */
void add_element(Text *page, const char *before, const char *string, const char *after);

#endif
