#ifndef EXPLAIN_RENDER_CHART_H
#define EXPLAIN_RENDER_CHART_H

#include "explain/render/layout.h"

/* Appends a timeline as an HTML figure with a lane for each process. `name` must be unique on the page. */
void add_chart(const Explanation *explanation, const TimelineLayout *layout, const char *name, Text *page);

/* Appends what `scratch` holds, shortened and escaped, between two pieces of markup; and clears it. */
void add_element(Text *page, const char *before, Text *scratch, size_t characters, const char *after);

extern const char *const page_style[]; /* CSS, in pieces; ends with NULL */

#endif
