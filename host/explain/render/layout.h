/* Which operations a timeline shows, and in which columns. Only order matters, so each event that is shown
 * gets one column, and so does each step of a witness. */
#ifndef EXPLAIN_RENDER_LAYOUT_H
#define EXPLAIN_RENDER_LAYOUT_H

#include "explain/explanation.h"

/* One operation on a timeline. */
typedef struct {
    OperationId id;
    const Operation *operation; /* as it was read */
    const ExcerptEntry *entry;  /* in the counterexample, or NULL */
    bool is_failing;
    uint32_t first, last; /* columns; the edges, for what lies beyond them */
} Bar;

/* Start with a zeroed struct. Without memory it is left empty, with `failed` set. */
typedef struct {
    ARRAY(Bar) bars;                   /* in order of call */
    bool is_excerpt;                   /* it shows the counterexample */
    bool is_anomaly;                   /* which is that of an anomaly */
    Time from, to;                     /* the events that have columns */
    size_t first_step, end_step;       /* of the explanation's order */
    size_t first_nemesis, end_nemesis; /* of the history */
    ARRAY(uint64_t) columns;           /* see column_key; the two edges have one each */
    bool failed;
} TimelineLayout;

/* The counterexample, or its last `most` entries. */
void layout_of_counterexample(const Explanation *explanation, size_t most, TimelineLayout *layout);
/* About `most` operations: those that lead up to the explanation's time if it has one, and else the first. */
void layout_of_task(const Explanation *explanation, size_t most, TimelineLayout *layout);
void layout_free(TimelineLayout *layout);

uint32_t event_column(const TimelineLayout *layout, Time time);
uint32_t step_column(const TimelineLayout *layout, const ShownOrder *order, size_t step);

/* The operation as a timeline names it: in the counterexample, with the value that it has there. */
const Operation *shown_operation(const TimelineLayout *layout, const Bar *bar);

#endif
