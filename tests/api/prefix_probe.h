/* Reaches the shrinker's internal interface, whose names clash with the oracle's. */
#ifndef TESTS_API_PREFIX_PROBE_H
#define TESTS_API_PREFIX_PROBE_H

#include "linsweep.h"

/* Takes the last completion of the batch's one history for its failure. Returns whether the shrinker finds a
 * cut after which the rest is invalid. It clears the batch. */
bool fails_after_some_cut(linsweep_checker *checker, linsweep_batch *batch);

#endif
