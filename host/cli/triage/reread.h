/* Reading failed histories again, for what their results do not say. */
#ifndef CLI_TRIAGE_REREAD_H
#define CLI_TRIAGE_REREAD_H

#include "cli/triage/failures.h"

/* Finds the pack that holds each history, and the kind of each failure that has none. A history that is gone
 * or has changed keeps what it had, with a notice. False if there is no going on. */
bool complete_failures(Failures *failures);

/* Appends the page of `linsweep explain --html` for a failure. If that cannot be made, it says why in `why`.
 */
bool render_timeline(const Failures *failures, const FailedObject *object, Text *page, linsweep_error *why);

#endif
