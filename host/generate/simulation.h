#ifndef GENERATE_SIMULATION_H
#define GENERATE_SIMULATION_H

#include "generate/world.h"
#include "linsweep.h"

/* Adds the workload's history of this ordinal to the batch, which is then to be sealed. It does not depend on
 * any other, so threads can make them side by side. The name must last as long as the batch. False without
 * memory. */
bool simulate(const Behaviour *behaviour, const linsweep_workload *workload, uint64_t ordinal,
              const char *name, Batch *batch);

#endif
