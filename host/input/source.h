/* Reads the histories at some paths, in batches of bounded size.
 *
 * A source has no threads of its own. Its callers do the reading and parsing inside source_next, so many
 * files, or one huge one, are read on as many cores as there are callers. The stages are:
 *
 *   files/walk        finds the files
 *   chunker           opens each, detects its format, and divides it into chunks
 *   reader            parses a chunk with its format's code (format.h)
 *   text/reassembly   joins the histories that cross from one chunk of a text to the next
 *   merge             under --merge, joins the records of all files instead */
#ifndef INPUT_SOURCE_H
#define INPUT_SOURCE_H

#include "base/options.h"
#include "input/pack/decode.h"

#include <stdatomic.h>

typedef struct Source Source;

/* Uses the options' format, shard and memory. Everything passed must outlive the source. Setting `*stop`
 * makes every source_next return promptly, even one that waits on a pipe. */
linsweep_status source_open(const Options *options, const char *const *paths, size_t count,
                            const atomic_bool *stop, Source **source, linsweep_error *error);

/* Lets the histories of packs stay in their columns (see input/pack/rows.h), so that a batch takes more of
 * them. Call it before the first batch. */
void source_keep_packed(Source *source, RowHandling handling);

/* Replaces the batch's contents, reusing its memory, with the next histories: about `operations` of them in
 * all, or one larger history whole. The batch may be empty. False at the end, on `*stop`, or on failure; a
 * path that cannot be read is not a failure but a history with an error. Safe from many threads at once. */
bool source_next(Source *source, size_t operations, Batch *batch);

/* After a failure or `*stop`, some batch numbers may never be delivered, though later ones were. */
bool source_has_failed(const Source *source);

/* Frees the source. Returns what made it stop early, if that was a failure. */
linsweep_status source_close(Source *source, linsweep_error *error);

#endif
