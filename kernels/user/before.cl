/* What comes between the prelude and a user's model. The host has defined these:
 *
 *     LINSWEEP_STATE_WORDS      of the state, or 0 if that depends on the object
 *     LINSWEEP_PROGRESS_WORDS   of each operation
 *     LINSWEEP_MOST_TURNS       of loops, in one step
 *     LINSWEEP_EXTENTS          how many variables have their address taken
 *     LINSWEEP_CHECKS_PRIVATE   whether every private pointer must be to one of those
 *     LINSWEEP_CHECKS_CONSTANT  the same for constant memory
 *     LINSWEEP_HAS_CHOICES      whether the model defines MODEL_CHOICES
 *     LINSWEEP_TELLS_LATENESS   whether it defines MODEL_IS_TOO_LATE
 *     LINSWEEP_READS_POOL       whether the model names step.pool
 *     LINSWEEP_PRINTS           whether it names printf
 *     LINSWEEP_TAKES_SUBSTEPS   whether it names STEP_MORE */

/* PoCL crashes in a static function that leads to printf, unless that has been inlined. */
#if LINSWEEP_PRINTS
#define static
#define inline
#endif

#include "layout.h"

#include "guard.cl"

#include "values.cl"
