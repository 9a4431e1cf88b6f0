#ifndef EXPLAIN_FETCH_H
#define EXPLAIN_FETCH_H

#include "input/source.h"

/* Fills an empty batch with the one history that the paths mean. Unless they are to be merged there is one: a
 * path that holds just one, or the name that a result gives it, such as STREAM#NAME or ARCHIVE/MEMBER, or
 * else PACK#NAME. The history has its timestamps, if the source does. */
linsweep_status fetch_history(const Options *options, const char *const *paths, size_t count,
                              const atomic_bool *stop, Batch *batch, linsweep_error *error);

#endif
