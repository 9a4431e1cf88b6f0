/* What follows the model in its program: the sweep and the replay. Each file may use those before it. To
 * understand the sweep, begin with sweep/sweep.cl. */
#include "hooks.cl"

#include "sweep/slots.cl"

#include "sweep/counts.cl"

#include "sweep/data.cl"

#include "sweep/trail.cl"

#include "sweep/model_steps.cl"

#include "sweep/rules/dominance.cl"

#include "sweep/rules/eager.cl"

#include "sweep/rules/hiding.cl"

#include "sweep/rules/twins.cl"

#include "sweep/rules/wanted.cl"

#include "sweep/rules/doom.cl"

#include "sweep/frontier.cl"

#include "sweep/candidates.cl"

#include "sweep/trim.cl"

#include "sweep/events.cl"

#include "sweep/moves.cl"

#include "sweep/superstep.cl"

#include "sweep/invariants.cl"

#include "sweep/sweep.cl"

#include "sweep/launches.cl"

#include "replay.cl"
