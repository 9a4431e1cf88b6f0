/* Likely mistakes in the test, such as a wrong --initial, each confirmed by checking the history again. */
#ifndef EXPLAIN_HINTS_H
#define EXPLAIN_HINTS_H

#include "explain/explanation.h"

/* Adds the hints that it can confirm by the rechecker's deadline. */
void find_hints(Explanation *explanation);

#endif
