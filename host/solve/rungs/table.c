#include "solve/rungs/table.h"

/* Each is defined in the file of its name. */
extern const RungMethods pieces_rung, lazy_beam_rung, beam_rung, reuse_all_rung, reuse_crashed_rung,
    windows_rung, depth_first_rung, ordering_rung, matching_rung, bounds_rung, growing_set_rung,
    elements_first_rung, elements_rung, nearby_rung, sparing_rung, stages_rung;

/* A rung that is made for the model is the likeliest to succeed. Of the others, those that can show a problem
 * valid weigh least, since most problems are. A tie goes to the earlier row. */
const RungRow rung_table[] = {
    {&growing_set_rung, WEIGHT_GOES_FIRST, 0},
    {&elements_first_rung, WEIGHT_GOES_FIRST, 0},
    {&pieces_rung, WEIGHT_GOES_FIRST, RUNG_HANDS_OVER_TO_LOCAL},
    {&bounds_rung, WEIGHT_FAVOURED, 0},
    {&matching_rung, WEIGHT_FAVOURED, RUNG_COMPLETE},
    {&ordering_rung, WEIGHT_FAVOURED, RUNG_COMPLETE},
    {&nearby_rung, WEIGHT_FAVOURED, RUNG_WEAK_ONLY},
    {&sparing_rung, WEIGHT_USUAL, 0},
    {&depth_first_rung, WEIGHT_USUAL, RUNG_COMPLETE},
    {&elements_rung, WEIGHT_USUAL, 0},
    {&stages_rung, WEIGHT_USUAL, 0},
    {&lazy_beam_rung, WEIGHT_USUAL, RUNG_DELAYS_LOCAL},
    {&beam_rung, WEIGHT_USUAL, RUNG_DELAYS_LOCAL | RUNG_COMPLETE | RUNG_SETS_PACE | RUNG_STARTS_LATE},
    {&reuse_all_rung, 3 * WEIGHT_USUAL, 0},
    {&reuse_crashed_rung, 3 * WEIGHT_USUAL, RUNG_COMPLETE},
    {&windows_rung, 6 * WEIGHT_USUAL, RUNG_LOCAL},
};

const size_t rung_count = LENGTH(rung_table);
_Static_assert(LENGTH(rung_table) <= MOST_RUNGS, "a Ladder has a place for every rung");
