/* --merge: reads many files as one history, ordered by the times of their records. */
#ifndef INPUT_MERGE_H
#define INPUT_MERGE_H

#include "input/reader.h"

/* Adds the one history of all the files that the walk finds. If any file cannot be read, that history is an
 * error. False without memory, and on `*stop`. */
bool merge_files(Walk *walk, Reader *reader, Batch *batch);

#endif
