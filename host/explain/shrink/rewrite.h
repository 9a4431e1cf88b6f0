/* The moves that change what operations say, for excerpts that are still too long to read once nothing more
 * can be dropped. What they mean for each kind of operation is the model's to say. */
#ifndef EXPLAIN_SHRINK_REWRITE_H
#define EXPLAIN_SHRINK_REWRITE_H

#include "explain/excerpt.h"

/* Replaces the entries before `first` by the states that they can reach, or by any state, and stops wanting
 * them. False if the model has no way to say that. */
bool abridge_before(Rechecker *rechecker, const Excerpt *from, size_t first, Excerpt *to);

/* Numbers the cells that narrowing can leave out, such as the keys of transactions. */
bool find_cells(Rechecker *rechecker, const Effects *effects, Index *cells);

/* Leaves out the cells numbered from `first` up to `end`. */
bool narrow_cells(Rechecker *rechecker, const Excerpt *from, const Index *cells, size_t first, size_t end,
                  Excerpt *to);

#endif
