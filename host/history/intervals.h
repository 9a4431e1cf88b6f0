#ifndef HISTORY_INTERVALS_H
#define HISTORY_INTERVALS_H

#include "history/pairing.h"

/* Turns the pairing's intervals into its history's operations. False without memory. */
bool intervals_arrange(Pairing *pairing);

#endif
