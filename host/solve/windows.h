/* Stretches of a problem of transitions, as problems of their own. */
#ifndef SOLVE_WINDOWS_H
#define SOLVE_WINDOWS_H

#include "problem/stream.h"

/* The entries from `first` up to `last`, and the time from the call of one to the call of the other. */
typedef struct {
    size_t first, last;
} Window;

/* The index of the first entry that is called after a time. */
size_t first_call_after(const Problem *problem, Time time);

/* Goes through a problem's windows, in order of their first entries. A zeroed one is at the start. */
typedef struct {
    size_t next;
    Words pending; /* earlier entries that may still take effect */
} WindowMaker;

/* Builds a zeroed stream that can start in any state, and owes only what is called and returns within the
 * window. Origins are indices of entries. With every earlier crashed operation it passes wherever the problem
 * does. False without memory. */
bool window_build(WindowMaker *maker, const Problem *problem, Window window, bool with_earlier_crashed,
                  EventStream *stream);

/* Builds a zeroed stream of some of the problem's transitions, and frees their entries. False without memory.
 */
bool part_build(Problem *part, const Problem *whole, Word start, EventStream *stream);

#endif
