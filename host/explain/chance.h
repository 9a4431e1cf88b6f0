/* Whether it is more than a coincidence that a failed operation would account for a failure. */
#ifndef EXPLAIN_CHANCE_H
#define EXPLAIN_CHANCE_H

#include "models/effects.h"

/* The effects are of excerpt_with_failed. `failed` and `failing` are two of its entries. */
bool is_beyond_chance(const Effects *whole, uint32_t failed, uint32_t failing);

#endif
