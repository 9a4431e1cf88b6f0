/* Turns the trail of a sweep that has passed into the order of operations that it found. */
#ifndef SWEEP_TRAIL_H
#define SWEEP_TRAIL_H

#include "problem/stream.h"

/* The trail is the compacted one of a single survivor, first step first. Appends to `path`. False without
 * memory. */
bool trail_to_path(const EventStream *stream, const TrailStep *trail, size_t count, Path *path);

#endif
