#ifndef INPUT_PACK_ENCODE_H
#define INPUT_PACK_ENCODE_H

#include "history/transfer.h"
#include "input/pack/format.h"

/* Encodes one block after another, and reuses its memory. Zero it before the first use. */
typedef struct {
    Values *values;              /* the block's table */
    Values *actions, *processes; /* used only as hash tables, to number distinct rows */
    Transfer transfer;
    ARRAY(uint64_t) columns[COLUMN_COUNT];
    Text strings, value_bytes;
    bool failed;
} Packer;

/* Appends the batch's histories to `blocks`, and their entries to `index`. False without memory. */
bool pack_encode(Packer *packer, const Batch *batch, Text *blocks, Text *index);
void packer_free(Packer *packer);

#endif
