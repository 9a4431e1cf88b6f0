/* Which operations a timeline shows, and in which columns. Only order matters, so each event that is shown
 * gets one column, and so does each step of a witness. */
#ifndef EXPLAIN_RENDER_SCENE_H
#define EXPLAIN_RENDER_SCENE_H

#include "explain/story.h"

typedef struct {
    Locus place;
    const Operation *operation; /* as it was read */
    const Part *part;           /* in the counterexample, or NULL */
    bool is_culprit;
    uint32_t first, last; /* columns; the edges, for what lies beyond them */
} Bar;

/* A zeroed one is empty. Without memory it is left so, with `failed` set. */
typedef struct {
    ARRAY(Bar) bars; /* in order of call */
    bool is_excerpt;
    Time from, to;
    size_t first_step, end_step;               /* of the story's order */
    size_t first_disturbance, end_disturbance; /* of the history */
    ARRAY(uint64_t) columns;                   /* see column_key; the two edges have one each */
    bool failed;
} Scene;

/* The counterexample, or its last `most` parts. */
void scene_of_counterexample(const Story *story, size_t most, Scene *scene);
/* About `most` operations: those that lead up to the story's time if it has one, and else the first. */
void scene_of_task(const Story *story, size_t most, Scene *scene);
void scene_free(Scene *scene);

uint32_t event_column(const Scene *scene, Time time);
uint32_t step_column(const Scene *scene, const Ordering *order, size_t step);

/* The operation as a timeline names it: in the counterexample, with the value that it has there. */
const Operation *shown_operation(const Scene *scene, const Bar *bar);

#endif
