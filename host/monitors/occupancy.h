/* How many values occupy each gap, for a check that takes the values away one by one. */
#ifndef MONITORS_OCCUPANCY_H
#define MONITORS_OCCUPANCY_H

#include "monitors/container.h"

/* A segment tree with a leaf for each gap. A node holds by how much the least count below it exceeds the
 * least below its parent, so a count is the sum along its path, and the root is the least of all. */
typedef struct {
    int32_t *excess; /* the root is at 1, and the children of i at 2i and 2i + 1 */
    size_t leaves;
} Occupancy;

/* False without memory. */
bool occupancy_init(Occupancy *occupancy, Arena *arena, const Container *container);
void occupancy_remove(Occupancy *occupancy, const Lifetime *lifetime);
/* Of the gaps that at most so many values occupy and that have not been returned before, returns the last of
 * the least occupied; or NO_INDEX. */
Gap occupancy_take(Occupancy *occupancy, int32_t most);

#endif
