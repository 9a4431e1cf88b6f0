/* A depth-first search for an order of a sum whose amounts have one sign, a level at a time. */
#ifndef SOLVE_RUNGS_SUMS_LEVEL_SEARCH_H
#define SOLVE_RUNGS_SUMS_LEVEL_SEARCH_H

#include "solve/rungs/rung.h"

typedef struct LevelSearch LevelSearch;

/* The problem is as levels_fill needs it. NULL without memory. */
LevelSearch *level_search_new(const Problem *problem);
void level_search_free(LevelSearch *search);

RungResult level_search_turn(LevelSearch *search, SearchTurn *turn);

#endif
