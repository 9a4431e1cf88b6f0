/* Builds a batch from events, one call at a time, with no text in between. This is what is behind the public
 * linsweep_batch. Running out of memory is remembered until the batch is cleared. */
#ifndef HISTORY_BUILDER_H
#define HISTORY_BUILDER_H

#include "history/pairing.h"
#include "linsweep.h"

struct linsweep_batch {
    Batch batch;
    Pairing pairing;
    bool has_open_history, out_of_memory;
};

void builder_end_history(linsweep_batch *builder); /* if one is open */

/* Ends the open history, if there is one, and starts another. With no name, it is named by its position. */
linsweep_status builder_next_history(linsweep_batch *builder, const char *name);

/* `is_valid` is false if the caller has found an argument to be bad. A refused event makes its history an
 * error, so that a client which ignores the status cannot get a verdict on the other events. */
linsweep_status builder_add_event(linsweep_batch *builder, RecordedEvent event, bool is_valid);

/* Ends the last history, and returns them all; NULL if memory ran out at any point. The builder still owns
 * the batch, until linsweep_batch_clear. */
Batch *builder_finish(linsweep_batch *builder);

#endif
