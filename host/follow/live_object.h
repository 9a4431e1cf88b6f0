/* One object of a history that is being followed. It is valid while its order can be extended, and invalid
 * once its abridged history fails whatever the open operations come to. If neither holds, both go back
 * further, and if they cannot, it is unknown. */
#ifndef FOLLOW_LIVE_OBJECT_H
#define FOLLOW_LIVE_OBJECT_H

#include "follow/abridged.h"
#include "follow/kept_order.h"

typedef enum {
    STANDING_VALID,
    STANDING_UNCHECKED, /* it has operations that no search has decided yet */
    STANDING_WAITING,   /* it fails, or is an error, unless an open operation finishes in some way */
    STANDING_UNKNOWN,   /* its order is lost, but it may still be found invalid */
    STANDING_INVALID,
    STANDING_ERROR
} Standing;

typedef struct {
    Value key; /* or VALUE_ABSENT */
    Standing standing;
    CheckResult result; /* unless it is valid: why */
    Text message;       /* of that result */

    LiveOperations finished; /* since it was last checked */
    LiveOperations open;
    uint64_t last_event;  /* of a finished operation */
    uint64_t valid_until; /* the event before which it was last found valid */
    double patience;      /* the seconds that its next search gets */
    bool needs_nil_reads; /* it is valid only because a read of nil matches anything */
    double waiting_since; /* by clock_seconds: when it was first found waiting; 0 while it does not fail */
    bool has_waited;      /* long enough, so an open operation is now taken at its invocation's value */

    KeptOrder order;
    bool is_lost; /* there is no order any more, and `loss` and its message say why */
    CheckResult loss;
    Text loss_message;
    Abridged abridged;
    size_t trim_at;           /* how long the abridged history must be before it is worth cutting again */
    size_t sweep_at;          /* the same, for a cut that only a sweep can find */
    bool is_trimmed_for_good; /* it has been cut since it became idle */

    LiveOperations violation; /* if it is invalid: operations that fail */
} LiveObject;

/* What is known of the whole history. */
typedef struct {
    uint64_t events;        /* so far */
    uint64_t first_keyless; /* the call of an open operation whose object is not known yet; or EVENT_NEVER */
    uint64_t first_keyless_change; /* the same, of those that do not only read */
} Moment;

LiveObject *live_object_new(Workspace *workspace, Value key); /* NULL without memory */
void live_object_free(LiveObject *object);
uint64_t live_object_bytes(const LiveObject *object);

/* Takes in its finished operations, and sets its standing. It stays unchecked if a search needs longer, which
 * it gets at the next call, up to --timeout. */
void live_object_check(Workspace *workspace, LiveObject *object, Moment moment);

/* Searches once for the rest of its order. */
CheckResult live_object_extend(Workspace *workspace, LiveObject *object, Extension extension);

#endif
