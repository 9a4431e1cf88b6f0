/* An object's history, with its start rewritten into fewer operations that allow at least as much. If that
 * fails, the object is invalid. If it passes, nothing follows, unless nothing has been rewritten yet. */
#ifndef FOLLOW_ABRIDGED_H
#define FOLLOW_ABRIDGED_H

#include "follow/workspace.h"

/* A zeroed one is empty. */
typedef struct {
    LiveOperations operations; /* those that have finished, and as crashed those that were open at the cut */
    uint64_t cut;              /* those called from this event on are as they were */
    bool is_void;              /* an operation that was open at the cut has changed its value since */
} Abridged;

void abridged_add(Workspace *workspace, Abridged *abridged, const LiveOperations *finished);

/* Moves the cut up to an event, or as near as the model can. The open operations must be well formed. */
void abridged_cut(Workspace *workspace, Abridged *abridged, const LiveOperations *open, Value key,
                  uint64_t cut);

/* Which part of the history to check. */
typedef struct {
    const LiveOperations *open; /* they count as crashed */
    uint64_t until;             /* it is checked as if it ended just before this event; or EVENT_NEVER */
    uint64_t from;              /* the part before this is abridged further, */
    size_t reach;               /* except for so many operations */
} Extract;

/* Makes that the workspace's list. Returns false if that abridges it further. */
bool abridged_extract(Workspace *workspace, const Abridged *abridged, Extract extract);

#endif
