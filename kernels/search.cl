/* What follows the model in its program: the sweep and the replay. Each file may use those before it. */
#include "hooks.cl"

#include "sweep/slots.cl"

#include "sweep/search.cl"

#include "sweep/trail.cl"

#include "sweep/frontier.cl"

#include "sweep/trim.cl"

#include "sweep/events.cl"

#include "sweep/moves.cl"

#include "sweep/sweep.cl"

#include "sweep/launches.cl"

#include "replay.cl"
