/* Which of a counterexample's operations are shown, and in which columns. Only order matters, so each event
 * gets one column. */
#ifndef EXPLAIN_RENDER_LAYOUT_H
#define EXPLAIN_RENDER_LAYOUT_H

#include "explain/explanation.h"

/* One operation on a timeline. */
typedef struct {
    OperationId id;
    const Operation *operation; /* as it was read */
    const ExcerptEntry *entry;  /* in the counterexample */
    bool is_failing;
    uint32_t first, last; /* columns; the right edge, if it never completes */
} Bar;

/* Start with a zeroed struct. Without memory it is left empty, with `failed` set. */
typedef struct {
    ARRAY(Bar) bars;         /* in order of call */
    bool is_anomaly;         /* which is that of an anomaly */
    ARRAY(uint64_t) columns; /* the time of each, and one more for each edge */
    bool failed;
} TimelineLayout;

/* The counterexample, or its last `most` entries. */
void layout_of_counterexample(const Explanation *explanation, size_t most, TimelineLayout *layout);
void layout_free(TimelineLayout *layout);

/* The operation as a timeline names it: in the counterexample, with the value that it has there. */
const Operation *shown_operation(const Bar *bar);

#endif
