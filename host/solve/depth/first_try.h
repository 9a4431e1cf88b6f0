/* A brief depth-first search before the ladder. Most small objects need no more, and the ladder would take
 * longer to set up than the search takes. As with a monitor, its time counts as encoding, since no device
 * could take it over. */
#ifndef SOLVE_DEPTH_FIRST_TRY_H
#define SOLVE_DEPTH_FIRST_TRY_H

#include "device/resources.h"
#include "solve/depth/search.h"

/* Start with it zeroed. It keeps its memory from one problem to the next. */
typedef struct {
    Agenda agenda;
    DepthSearch search;
} FirstTry;

/* Takes a problem that has been prepared for the sweep. Any outcome but a verdict leaves it to the ladder.
 * Only a provisional problem heeds the budget. The caller frees the path. */
RungResult first_try_search(FirstTry *first, const Problem *problem, Resources *resources, TimeBudget budget,
                            bool wants_path);
void first_try_free(FirstTry *first);

#endif
