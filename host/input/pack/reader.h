/* A pack's index, and histories by their place in it. */
#ifndef INPUT_PACK_READER_H
#define INPUT_PACK_READER_H

#include "input/pack/decode.h"

typedef struct {
    IndexEntry entry;
    uint64_t offset, first_history;
} IndexedBlock;

/* Once it is open, many threads may read it at once. */
typedef struct {
    int file; /* not owned */
    ARRAY(IndexedBlock) blocks;
    uint64_t history_count;
} Pack;

/* On failure, says why in `problem`. The pack is to be closed either way. */
bool pack_open(Pack *pack, int file, uint64_t size, char *problem, size_t problem_size);
void pack_close(Pack *pack);

/* Where to stop, after `first` and no later than `end`, to get whole blocks of about so many operations. */
uint64_t pack_extent(const Pack *pack, uint64_t first, uint64_t end, uint64_t operations);

/* Adds these histories to the batch. A damaged block adds one error named `path` in place of all of its own,
 * when its first is asked for, or when only those who ask for these could know. False without memory. */
bool pack_read(const Pack *pack, const char *path, uint64_t first, uint64_t end, Unpacker *unpacker,
               Batch *batch);

#endif
