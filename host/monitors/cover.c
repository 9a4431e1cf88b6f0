#include "monitors/cover.h"

#include <string.h>

enum { TAKEN = 1 << 30 }; /* more than any count */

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

bool cover_start(Cover *cover, Arena *arena, const Container *container) {
    cover->leaves = 2;
    while (cover->leaves <= container->end)
        cover->leaves *= 2;
    cover->excess = ALLOCATE(arena, int32_t, 2 * cover->leaves);
    if (!cover->excess)
        return false;
    memset(cover->excess, 0, 2 * cover->leaves * sizeof *cover->excess);
    int32_t *counts = cover->excess + cover->leaves;
    for (const Stay *stay = container->stays; stay < container->stays + container->stay_count; stay++)
        if (has_core(stay)) {
            counts[stay->add.last + 1]++;
            counts[stay->removal.first]--;
        }
    for (size_t moment = 1; moment < cover->leaves; moment++)
        counts[moment] = moment <= container->end ? counts[moment] + counts[moment - 1] : TAKEN;
    for (size_t node = cover->leaves - 1; node > 0; node--)
        pull(cover->excess, node);
    return true;
}

void cover_lift(Cover *cover, const Stay *stay) {
    /* These two climb from just outside the core until they are siblings. */
    size_t left = cover->leaves + stay->add.last;
    size_t right = cover->leaves + stay->removal.first;
    for (; left / 2 != right / 2; left /= 2, right /= 2) {
        cover->excess[left ^ 1] -= left % 2 == 0;
        cover->excess[right ^ 1] -= right % 2 == 1;
        pull(cover->excess, left / 2);
        pull(cover->excess, right / 2);
    }
    pull_above(cover->excess, left);
}

Moment cover_take_clear(Cover *cover) {
    if (cover->excess[1] != 0)
        return NO_INDEX;
    size_t node = 1;
    while (node < cover->leaves)
        node = 2 * node + (cover->excess[2 * node + 1] == 0);
    cover->excess[node] = TAKEN;
    pull_above(cover->excess, node);
    return (Moment)(node - cover->leaves);
}
