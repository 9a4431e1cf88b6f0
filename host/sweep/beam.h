/* The sizes of a beam: a sweep that keeps only its best configurations. */
#ifndef SWEEP_BEAM_H
#define SWEEP_BEAM_H

#include "sweep/job.h"

typedef struct {
    Word level;        /* doublings of the width */
    Word room_level;   /* doublings of the room for each configuration's successors */
    bool lazy_crashes; /* see SWEEP_LAZY_CRASHES */
    bool tiny;         /* --tune tiny: start from the least sizes */
} BeamSize;

/* The capacity must hold all that one return adds, which is about the width, times the moves from each
 * configuration, times the rounds. The rules prune most of those moves. */
static inline Plan beam_plan(const EventStream *stream, BeamSize size, Word flags) {
    enum { FIRST_WIDTH = 8, LEAST_ROOM = 32, MOST_CLASSES_TRIED = 64, MOST_DOUBLINGS = 26 };
    enum { MOST_ROOM = 1 << 16, MOST_ROOM_DOUBLINGS = 16 };
    uint64_t width = (uint64_t)(size.tiny ? 1 : FIRST_WIDTH) << MIN(size.level, (Word)MOST_DOUBLINGS);
    uint64_t moves = stream->shape.slot_count + MIN(stream->shape.class_count, (Word)MOST_CLASSES_TRIED);
    uint64_t room =
        size.tiny ? 2 : MIN(MAX(moves * stream->rounds / 4, (uint64_t)LEAST_ROOM), (uint64_t)MOST_ROOM);
    uint64_t start_states =
        stream->shape.flags & SWEEP_ANY_START ? 2 * (uint64_t)stream->shape.state_count : 0;
    return (Plan){.stream = stream,
                  .flags = flags | (size.lazy_crashes ? SWEEP_LAZY_CRASHES : 0),
                  .width = (Word)width,
                  .slack = 1 + size.level / 2,
                  .capacity =
                      ((width * room) << MIN(size.room_level, (Word)MOST_ROOM_DOUBLINGS)) + start_states};
}

#endif
