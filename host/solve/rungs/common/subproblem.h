/* Parts of a problem, as streams of their own. */
#ifndef SOLVE_RUNGS_COMMON_SUBPROBLEM_H
#define SOLVE_RUNGS_COMMON_SUBPROBLEM_H

#include "problem/stream.h"

/* The entries from `first` up to but not including `end`, and the time between the calls of those two. */
typedef struct {
    size_t first, end;
} Window;

/* Lets a series of windows, in order of `first`, be built in one pass over the problem. Start with it
 * zeroed. */
typedef struct {
    size_t next;   /* the first entry that it has not looked at */
    Words pending; /* earlier entries that may still take effect */
} WindowCursor;

void window_cursor_free(WindowCursor *cursor);

/* For a problem of transitions: fills a zeroed stream that can start in any state, and in which only the
 * operations that are called and return within the window must take effect. Its origins are indices of the
 * problem's entries. If it is given the earlier crashed operations, it passes whenever the problem does.
 * False without memory. */
bool window_build(WindowCursor *cursor, const Problem *problem, Window window, bool with_earlier_crashed,
                  EventStream *stream);

/* The same for a problem that has `state_after`. The window starts just after the first of its entries that
 * gives a state, and has no events if none does. It gets the earlier crashed operations. */
bool window_build_anchored(WindowCursor *cursor, const Problem *problem, Window window, EventStream *stream);

/* Fills a zeroed stream from `part`, which holds some of the entries of `whole`, and frees `part`. `start` is
 * a state of `whole`. False without memory. */
bool subproblem_build(Problem *part, const Problem *whole, const Word *start, EventStream *stream);

#endif
