/* What the operations of a followed history mean: its model under --model auto, and its keys under --keys
 * auto.
 *
 * `check` chooses both from the whole history. Here each is chosen once the operations that have finished
 * leave only one choice under which the whole could be valid. Nothing is checked until then. A later
 * operation that speaks for another choice makes the history an error. */
#ifndef FOLLOW_MEANING_H
#define FOLLOW_MEANING_H

#include "follow/feed.h"
#include "follow/workspace.h"

/* Start with it zeroed, and set the first field. */
typedef struct {
    const Model *given; /* NULL under --model auto */
    bool is_settled;    /* the workspace then has its rules */
    Keys keys;
    size_t successes; /* when it was last tried */

    /* As they were read. They stand for the history wherever a rule looks at all of it: the operation that
     * settled the keys, and for each function the first that succeeded with and without each value. */
    LiveOperations examples;
    uint8_t exemplified[FUNCTION_START + 1]; /* by function: a bit for each of those */

    ARRAY(Operation) operations; /* the feed's, as meaning_prepare leaves them */
    Fault fault;                 /* its time is the feed's */
} Meaning;

/* Tries to settle it. If the history goes on for too long without that, it has a fault. One that has ended
 * has none, since it can be checked whole. */
void meaning_settle(Workspace *workspace, Meaning *meaning, const Feed *feed);

/* Says why it is not settled, in the fault. */
void meaning_give_up(Workspace *workspace, Meaning *meaning, const Feed *feed);

/* Copies the feed's operations, and puts right what only the model can. False with a fault. */
bool meaning_prepare(Workspace *workspace, Meaning *meaning, const Feed *feed);

typedef enum {
    PLACED_ON_OBJECT,
    PLACED_NOWHERE, /* it has no key, and has failed or will have to */
    PLACED_LATER,   /* it is open, and its completion may give its key */
    PLACED_WRONGLY  /* there is a fault */
} Placement;

/* Finds the object of an operation whose times are the feed's, and moves that object's key to its `key`. */
Placement meaning_place(Workspace *workspace, Meaning *meaning, LiveOperation *live);

/* False if the history lacks a field throughout. Then the workspace has the message. */
bool meaning_has_needed_fields(Workspace *workspace, const Meaning *meaning, const Feed *feed,
                               uint64_t *line);

void meaning_free(Meaning *meaning);

#endif
