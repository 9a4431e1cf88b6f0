/* Writes batches to one file, in order, while many threads make and encode them. */
#ifndef INPUT_PACK_WRITER_H
#define INPUT_PACK_WRITER_H

#include "history/history.h"
#include "linsweep.h"

#include <stdatomic.h>

/* Where the batches come from, and who hears of them. */
typedef struct {
    void *context;
    /* Fills and numbers the next batch, or returns false, having set `*stop` if it failed. Called from many
     * threads at once. */
    bool (*next)(void *context, Batch *batch);
    /* Called once, after the last `next`; a failure leaves no file. */
    linsweep_status (*finish)(void *context, linsweep_error *error);
    /* Appends a batch as text. If NULL, the file is a pack. */
    void (*print)(const Batch *batch, Text *text);

    atomic_bool *stop; /* is set when writing fails, or the listener says so */
    uint32_t jobs;
    const linsweep_listener *listener; /* hears of progress and of histories with errors; may be NULL */
} BatchProducer;

/* A regular file appears whole or not at all. "-" is standard output. */
linsweep_status write_batches(const BatchProducer *producer, const char *path, linsweep_error *error);

#endif
