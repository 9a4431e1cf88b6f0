/* How many cores lie over each moment, for a sweep that lifts them one by one. */
#ifndef MONITORS_COVER_H
#define MONITORS_COVER_H

#include "monitors/container.h"

/* A segment tree, in which a node holds by how much the least count below it exceeds its parent's. */
typedef struct {
    int32_t *excess;
    size_t leaves;
} Cover;

bool cover_start(Cover *cover, Arena *arena, const Container *container); /* false without memory */
void cover_lift(Cover *cover, const Stay *stay);
/* The last moment under no core that has not been taken before; NO_INDEX if there is none. */
Moment cover_take_clear(Cover *cover);

#endif
