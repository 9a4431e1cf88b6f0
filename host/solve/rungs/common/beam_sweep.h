/* The turns of the two beam rungs. */
#ifndef SOLVE_RUNGS_COMMON_BEAM_SWEEP_H
#define SOLVE_RUNGS_COMMON_BEAM_SWEEP_H

#include "solve/rungs/rung.h"

/* How far a beam has grown, as in a BeamSize. */
typedef struct {
    Word level, room_level;
} BeamGrowth;

/* Appends one sweep of the whole problem. False without memory. */
bool beam_begin_turn(const BeamGrowth *growth, bool lazy_crashes, const RungTurn *turn, Jobs *jobs);
/* Reads its result, and grows the beam if it proved nothing. */
RungResult beam_end_turn(BeamGrowth *growth, const RungTurn *turn, Job *job);

#endif
