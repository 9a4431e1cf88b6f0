#ifndef INPUT_PACK_ENCODE_H
#define INPUT_PACK_ENCODE_H

#include "history/transfer.h"
#include "input/pack/format.h"

/* A zeroed one is ready, and its memory is reused. */
typedef struct {
    Values *values, *actions, *processes; /* the last two only number what they are given */
    Transfer transfer;
    ARRAY(uint64_t) columns[COLUMN_COUNT];
    Text strings, value_bytes;
    bool failed;
} Packer;

/* Appends the batch's histories to `blocks`, and their entries to `index`. False without memory. */
bool pack_encode(Packer *packer, const Batch *batch, Text *blocks, Text *index);
void packer_free(Packer *packer);

#endif
