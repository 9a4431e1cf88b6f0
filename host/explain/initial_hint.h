/* The hint that a history passes with another --initial. */
#ifndef EXPLAIN_INITIAL_HINT_H
#define EXPLAIN_INITIAL_HINT_H

#include "explain/hints.h"

void hint_at_initial(const HintQuery *query);

#endif
