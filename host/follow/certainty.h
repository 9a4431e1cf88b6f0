/* Whether a failure holds however the open operations finish.
 *
 * An open operation counts as crashed, which allows all that it could do by succeeding, failing or crashing,
 * with one exception: the value of a write's completion replaces that of its invocation. Such an operation
 * could still come to write anything. So can one whose key only its completion will give.
 *
 * Once the object `has_waited`, only those count that there is reason to expect this of. */
#ifndef FOLLOW_CERTAINTY_H
#define FOLLOW_CERTAINTY_H

#include "follow/live_object.h"

/* The workspace's list has just failed, with the object's `result`. If this is true, the object has its
 * `violation`, and a result to go with that. */
bool is_certainly_invalid(Workspace *workspace, LiveObject *object, Moment moment);

#endif
