/* Abridging for a model that has no summarizer, and whose state is therefore opaque. An exact sweep finds all
 * the states that the start can leave (solve/cuts.h), and one operation that leaves any of them takes its
 * place. */
#ifndef FOLLOW_SWEEP_CUT_H
#define FOLLOW_SWEEP_CUT_H

#include "follow/workspace.h"

/* As a summarizer's `abridge`, but one call gets only so far, and it returns 0 if it found no cut. That is so
 * where the states are too many, and always for a model with substeps. */
uint64_t cut_by_sweeping(Workspace *workspace, LiveOperations *operations, Value key, uint64_t cut);

#endif
