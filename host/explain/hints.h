#ifndef EXPLAIN_HINTS_H
#define EXPLAIN_HINTS_H

#include "explain/story.h"

/* Adds the hints that it can confirm by the inquiry's deadline. */
void find_hints(Story *story);

#endif
