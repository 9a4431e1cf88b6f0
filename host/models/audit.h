/* The mistakes that a user's model can make.
 *
 * Its steps are guarded, so a search that meets a mistake stops with a ModelFault. But the search takes a
 * read in the first state that allows it, and drops one that crashed. If the declaration that it only reads
 * is false, the search may thus miss an order, and never see the read write. A valid verdict holds all the
 * same, but an invalid one may not.
 *
 * The model's auditor is the same model with an optional twin of each read. A twin is always refused, but is
 * tried in each state that the read could have met, and faults there if the declaration is false. */
#ifndef MODELS_AUDIT_H
#define MODELS_AUDIT_H

#include "models/objects.h"

bool is_user_model(const Model *model);

/* NULL if the model declares no reads. */
const Model *auditor_of(const Model *model);

bool is_audit(Action action); /* whether it is such a twin */

/* Finds the operation among the objects, and says what its step did. `reached` is the completion that the
 * search was at, or TIME_NEVER. Returns true if the fault is only a limit, which is no error. */
bool describe_model_fault(const Rules *rules, const ModelFault *fault, Time reached, const Object *objects,
                          size_t count, Fault *described);

/* Appends its :f, its input and its output, for a message. */
void quote_operation(const Values *values, const Operation *operation, Text *text);

#endif
