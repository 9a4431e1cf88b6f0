/* What a page's script draws, as JSON. pages/timeline/data.js reads it, and says what each field means. */
#ifndef EXPLAIN_RENDER_PAGE_DATA_H
#define EXPLAIN_RENDER_PAGE_DATA_H

#include "explain/faults.h"
#include "explain/render/layout.h"
#include "explain/render/page/selection.h"
#include "explain/render/page/strings.h"

/* Without memory, `json.failed` or `strings.lines.failed` is set. */
typedef struct {
    const History *history;
    Text json, scratch;
    PageStrings strings;
    ARRAY(uint8_t) is_used; /* by time: the page refers to that event */
    size_t string_budget;   /* bytes that the strings should stay within */
    size_t operations_left;
} PageData;

/* The data must be zeroed. Tasks are then added, and last the data is ended. */
void page_data_begin(PageData *data, const Explanation *explanation, const PageSelection *selection);
/* `counterexample` has no bars if there is none. */
void page_data_add_task(PageData *data, const Explanation *explanation, const TimelineLayout *counterexample,
                        size_t operations);
/* Returns how many of the nemesis's records it left out. */
size_t page_data_end(PageData *data, const Explanation *explanation, const Faults *faults);
void page_data_free(PageData *data);

/* ---- For its parts ---- */

/* Starts a member that is a list. Each number is then an item of that. */
void page_data_open(PageData *data, const char *name);
void page_data_number(PageData *data, int64_t number);
void page_data_time(PageData *data, Time time); /* -1 for TIME_NEVER */
void page_data_close(PageData *data);

#endif
