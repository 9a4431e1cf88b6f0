/* The tagged values that have many spellings. */
#ifndef HISTORY_TAGGED_H
#define HISTORY_TAGGED_H

#include "history/value.h"

/* The one form that stands under this tag for all that equal `form`. A form that the tag does not allow, such
 * as #uuid "x", stands for itself. VALUE_ABSENT without memory. */
Value tagged_canonical_form(Values *values, Value tag, Value form);

/* The string that follows #inst for a time since 1970. */
Value tagged_instant_form(Values *values, int64_t milliseconds);

#endif
