/* The moves that change what operations say. They are for excerpts that dropping alone leaves too long to
 * read. */
#ifndef EXPLAIN_SHRINK_REWRITE_H
#define EXPLAIN_SHRINK_REWRITE_H

#include "explain/footprint.h"

/* Replaces the parts before `first` by the states that they can reach, or by any state, and stops wanting
 * them. False if the model has no way to say that. */
bool abridge_before(Inquiry *inquiry, const Excerpt *from, size_t first, Excerpt *to);

/* Numbers the keys of transactions, or the elements of a set, that narrowing can leave out. */
bool find_cells(Inquiry *inquiry, const Footprints *footprint, Index *cells);

/* Leaves out the cells numbered from `first` up to `end`. */
bool narrow_cells(Inquiry *inquiry, const Excerpt *from, const Index *cells, size_t first, size_t end,
                  Excerpt *to);

#endif
