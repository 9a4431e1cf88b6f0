/* A user's model may declare that an operation only reads when it has a certain result. The search refuses a
 * step that breaks the declaration, so a valid verdict holds even if that is false. An invalid one may not.
 *
 * The model's auditor is the same model with some optional actions more. Each is possible in a state where an
 * operation that is open about then would break the declaration, and makes every later step possible. So if
 * the auditor finds valid what the model found invalid, the declaration is false. */
#ifndef MODELS_AUDIT_H
#define MODELS_AUDIT_H

#include "models/model.h"

/* NULL if the model makes no such declaration. */
const Model *auditor_of(const Model *model);

#endif
