/* Shrinking an invalid excerpt to a counterexample. */
#ifndef EXPLAIN_SHRINK_SHRINK_H
#define EXPLAIN_SHRINK_SHRINK_H

#include "explain/excerpt.h"

/* Moves that make a counterexample less like the history are used only while it has more operations. */
enum { READABLE = 10 };

/* Makes an invalid excerpt as small as it can by the rechecker's deadline. Whatever happens, it stays
 * invalid. True if it finished: then no single entry can be dropped. */
bool shrink(Rechecker *rechecker, Excerpt *excerpt);

#endif
