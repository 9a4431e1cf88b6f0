/* Puts a follower's violation into words, and under --verify confirms it. */
#ifndef FOLLOW_VIOLATION_H
#define FOLLOW_VIOLATION_H

#include "follow/follower.h"

/* For a follower whose culprit is invalid. The finding gets its sentence, hints and kind, as the options ask,
 * in the arena. A failure is left in the workspace. */
Confirmation examine_violation(Follower *follower, Arena *arena, linsweep_finding *finding);

#endif
