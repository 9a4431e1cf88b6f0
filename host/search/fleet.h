/* Sweeps that share one program and one launch: their places in the buffers, and the launches themselves. */
#ifndef SEARCH_FLEET_H
#define SEARCH_FLEET_H

#include "device/device.h"
#include "search/stream.h"

/* How one stream is to be swept. The fields are those of a Sweep. */
typedef struct {
    const Stream *stream;
    const Word *counted; /* NULL for every class */
    Word flags, width, slack;
    uint64_t capacity, trail_capacity;
} Plan;

typedef struct {
    Program program;
    Word crowd; /* as in a Sweep */
    Words input;
    ARRAY(Sweep) sweeps;
    uint64_t space; /* words */
    const Stream *last_stream;
    Word last_offset;
} Fleet;

/* Words of workspace. */
uint64_t fleet_space_for(const Fleet *fleet, const DeviceTraits *traits, const Plan *plan);
/* The space must stay within what a Word can count. False without memory. */
bool fleet_add(Fleet *fleet, const DeviceTraits *traits, const Plan *plan);
void fleet_clear(Fleet *fleet);
void fleet_free(Fleet *fleet);

linsweep_status fleet_upload(const Fleet *fleet, Queue *queue, linsweep_error *error);
/* Runs each sweep for about so much work, in the lane or the group kernel. */
linsweep_status fleet_launch(Fleet *fleet, Queue *queue, Word budget, linsweep_error *error);
/* Runs one sweep for so many phases, in the wide kernel. */
linsweep_status fleet_launch_wide(Fleet *fleet, Queue *queue, Word index, Word phases, linsweep_error *error);

#endif
