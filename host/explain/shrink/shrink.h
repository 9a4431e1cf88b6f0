#ifndef EXPLAIN_SHRINK_SHRINK_H
#define EXPLAIN_SHRINK_SHRINK_H

#include "explain/excerpt.h"

/* Makes an invalid excerpt as small as it can by the inquiry's deadline. Whatever happens, it stays invalid.
 * True if it finished: then no single part can be dropped. */
bool shrink(Inquiry *inquiry, Excerpt *excerpt);

#endif
