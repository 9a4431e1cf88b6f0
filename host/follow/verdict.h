/* A follower's result, and what a user may want to know before there is one. */
#ifndef FOLLOW_VERDICT_H
#define FOLLOW_VERDICT_H

#include "follow/follower.h"

/* If the history ended before anything of it was checked, it is still whole. Then this gives it as a batch,
 * which the follower owns, for an ordinary check; and otherwise NULL. */
Batch *follower_whole_history(Follower *follower);

/* Otherwise this is its result. What has not been checked is unknown, and so is the history if it has
 * `unread` bytes. What the result points to is in the arena. The follower is then only to be freed. */
linsweep_status follower_result(Follower *follower, bool has_unread, Arena *arena, linsweep_result *result,
                                linsweep_stats *counts);

/* Gives a result of either origin the follower's own warning, and its JSON. False without memory. */
bool follower_finish_result(Follower *follower, Arena *arena, linsweep_result *result);

/* Appends a line on an object that holds up a verdict, or that can no longer be found valid, if there is one.
 */
void follower_notice(const Follower *follower, Text *notice);

#endif
