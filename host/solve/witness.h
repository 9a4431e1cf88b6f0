/* Orders that explain a history, put together from what the search found. */
#ifndef SOLVE_WITNESS_H
#define SOLVE_WITNESS_H

#include "models/encoder.h"
#include "problem/stream.h"
#include "solve/task.h"

/* Turns a search's path into a witness, by adding the completed operations that the search left out because
 * they constrain nothing. False without memory. */
bool witness_from_path(Encoder *encoder, const Rules *rules, const Object *object, const Path *path,
                       Witness *witness);
/* Merges the witnesses of `parts`, one for each of the task's objects, into the task's. If each keeps real
 * time, so does the whole. False without memory. */
bool witness_join(Task *task, const Task *parts);

#endif
