/* Keeps a follower's memory bounded: it has old operations summarized, idle objects packed, and the values
 * that nothing uses any more dropped. */
#ifndef FOLLOW_TIDY_H
#define FOLLOW_TIDY_H

#include "follow/follower.h"

/* For a follower whose meaning is settled, just after a round. It may find that follower too large. */
void tidy_if_due(Follower *follower);

uint64_t follower_bytes(const Follower *follower); /* roughly */

#endif
