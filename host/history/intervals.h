#ifndef HISTORY_INTERVALS_H
#define HISTORY_INTERVALS_H

#include "history/pairing.h"

/* Turns the pairing's intervals into its history's operations. False without memory. */
bool intervals_arrange(Pairing *pairing);

/* Turns the events that have been paired into intervals, so that they will be ordered by their times, which
 * are given by record. False without memory. */
bool intervals_from_events(Pairing *pairing, const Timestamp *times);

#endif
