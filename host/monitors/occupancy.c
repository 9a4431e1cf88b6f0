#include "monitors/occupancy.h"

#include <string.h>

enum { TAKEN = 1 << 30 }; /* more than any count, so that a gap is never free again */

/* Moves what a node's children have in common up into it, and returns that. */
static int32_t pull(int32_t *excess, size_t node) {
    int32_t common = MIN(excess[2 * node], excess[2 * node + 1]);
    excess[2 * node] -= common;
    excess[2 * node + 1] -= common;
    excess[node] += common;
    return common;
}

static void pull_above(int32_t *excess, size_t node) {
    while (node > 1 && pull(excess, node / 2) != 0)
        node /= 2;
}

bool occupancy_init(Occupancy *occupancy, Arena *arena, const Container *container) {
    occupancy->leaves = 2;
    while (occupancy->leaves <= container->end)
        occupancy->leaves *= 2;
    occupancy->excess = ALLOCATE(arena, int32_t, 2 * occupancy->leaves);
    if (!occupancy->excess)
        return false;
    memset(occupancy->excess, 0, 2 * occupancy->leaves * sizeof *occupancy->excess);
    int32_t *counts = occupancy->excess + occupancy->leaves; /* first as differences, and then summed */
    for (const Lifetime *lifetime = container->lifetimes;
         lifetime < container->lifetimes + container->lifetime_count; lifetime++)
        if (occupies_gaps(lifetime)) {
            counts[lifetime->add.last + 1]++;
            counts[lifetime->removal.first]--;
        }
    for (size_t gap = 1; gap < occupancy->leaves; gap++)
        counts[gap] = gap <= container->end ? counts[gap] + counts[gap - 1] : TAKEN;
    for (size_t node = occupancy->leaves - 1; node > 0; node--)
        pull(occupancy->excess, node);
    return true;
}

void occupancy_remove(Occupancy *occupancy, const Lifetime *lifetime) {
    assert(occupies_gaps(lifetime));
    /* These two go up from just outside the occupied gaps until they are siblings. The subtrees that they
     * pass on their inner sides make up those gaps. */
    size_t left = occupancy->leaves + lifetime->add.last;
    size_t right = occupancy->leaves + lifetime->removal.first;
    for (; left / 2 != right / 2; left /= 2, right /= 2) {
        if (left % 2 == 0)
            occupancy->excess[left + 1]--;
        if (right % 2 == 1)
            occupancy->excess[right - 1]--;
        pull(occupancy->excess, left / 2);
        pull(occupancy->excess, right / 2);
    }
    pull_above(occupancy->excess, left);
    assert(occupancy->excess[1] >= 0);
}

Gap occupancy_take(Occupancy *occupancy, int32_t most) {
    if (occupancy->excess[1] > most)
        return NO_INDEX;
    size_t node = 1;
    while (node < occupancy->leaves)
        node = occupancy->excess[2 * node + 1] == 0 ? 2 * node + 1 : 2 * node;
    occupancy->excess[node] = TAKEN;
    pull_above(occupancy->excess, node);
    return (Gap)(node - occupancy->leaves);
}
