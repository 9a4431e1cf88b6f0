/* One valid order of an object's operations, which is extended as more of them come. It proves that the
 * object is valid so far, and proves nothing if it cannot be extended: another order might have been.
 *
 * The start of the order is fixed, and stands as the state that it leaves. The rest is searched from there.
 * That keeps real time, because the fixed steps are the start of an order that kept it, and whatever has come
 * since returns later than they were all called. If the search fails, fixed steps can be taken back, except
 * the oldest, which have been forgotten. */
#ifndef FOLLOW_KEPT_ORDER_H
#define FOLLOW_KEPT_ORDER_H

#include "follow/workspace.h"

typedef struct {
    ObjectState base;       /* what the forgotten steps leave */
    ARRAY(TakenStep) steps; /* the fixed ones after those */
    ObjectState current;    /* what they leave */

    LiveOperations unplaced;     /* the finished operations that have no fixed step */
    LiveOperations spare;        /* but not the crashed ones that are old, which a search seldom needs */
    ARRAY(uint64_t) placed_open; /* the calls of the open operations that have one */
    size_t lag;                  /* how many steps are left unfixed; it grows when steps are taken back */
} KeptOrder;

/* The rest of a zeroed order. */
void kept_order_begin(Workspace *workspace, KeptOrder *order);
void kept_order_free(KeptOrder *order);
uint64_t kept_order_bytes(const KeptOrder *order);

/* Takes operations that have finished. False if one of them contradicts a step that has been forgotten. */
bool kept_order_add(Workspace *workspace, KeptOrder *order, const LiveOperations *finished);

typedef struct {
    const Rules *rules;
    Value key;
    const LiveOperations *open;
    double seconds;
    bool uses_spare;
    enum { FIX_IF_MANY, FIX_NOW, FIX_ALL /* with no lag */ } fixing;
} Extension;

/* Searches for an order of the unplaced and the open operations, and may fix its start. */
CheckResult kept_order_extend(Workspace *workspace, KeptOrder *order, Extension extension);

/* Takes back at least so many steps, or all. False if there were none, or the workspace has failed. */
bool kept_order_take_back(Workspace *workspace, KeptOrder *order, size_t count);

/* Forgets the steps that are well before an event. With no `margin`, those just before it go too. */
void kept_order_forget(Workspace *workspace, KeptOrder *order, uint64_t event, size_t margin);

/* The earliest call of a completed operation that has not been forgotten; or EVENT_NEVER. */
uint64_t kept_order_first_call(const KeptOrder *order);

#endif
