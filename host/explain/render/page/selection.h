/* Which tasks a page shows, and which of their operations. */
#ifndef EXPLAIN_RENDER_PAGE_SELECTION_H
#define EXPLAIN_RENDER_PAGE_SELECTION_H

#include "explain/explanation.h"

typedef struct {
    size_t index; /* in the task list */
    linsweep_verdict verdict;
    const linsweep_finding *finding; /* unless it is valid */
    size_t operations, shown;
} SelectedTask;

/* Start with a zeroed struct. */
typedef struct {
    ARRAY(SelectedTask) tasks; /* the one in focus, and then the invalid, the unknown and the valid */
    size_t shown;              /* operations, in all */
    size_t tasks_left_out, invalid_left_out;
    bool lacked_memory; /* a larger --memory would show more */
} PageSelection;

bool select_tasks(const Explanation *explanation, PageSelection *selection); /* false without memory */

/* The operations of a task that are invoked from `from` to `to`, and how many others there are on each side.
 */
typedef struct {
    Time from, to;
    size_t before, after;
} TaskWindow;

/* So many operations of the task in focus: around its failure if it has one, and otherwise its first. */
TaskWindow select_window(const Explanation *explanation, size_t count);

#endif
