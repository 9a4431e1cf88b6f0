#ifndef INPUT_PACK_DECODE_H
#define INPUT_PACK_DECODE_H

#include "input/pack/rows.h"

/* What is done with a history's rows: its operations, as a block's columns hold them. */
typedef enum {
    ROWS_UNPACKED, /* they are checked, and become Operations */
    /* They stay packed where they can, unchecked. So a block may prove malformed after its histories have
       been counted. */
    ROWS_PACKED,
    ROWS_PACKED_AND_CHECKED /* they stay packed where they can, but are checked now */
} RowHandling;

/* Decodes one block after another, and reuses its memory. Zero it before the first use. */
typedef struct {
    uint64_t memory; /* the cap; 0 is none */
    RowHandling handling;
    BlockPlace place; /* of the next block */
    bool out_of_memory;
    bool has_read_tables; /* the last block's tables were valid, so any damage was in its histories */

    const uint8_t *bytes; /* of the block */
    size_t size;
    bool is_in_batch; /* the bytes are in the batch's arena, and not in `own_bytes` */
    ARRAY(uint8_t) own_bytes;
    PackedBlock block;
    ARRAY(Value) values; /* the batch's, by the block's word */
    ARRAY(Value) items;
    ARRAY(Value) processes;
    ARRAY(Operation) actions;
    ARRAY(uint8_t) is_taken; /* by time */
} Unpacker;

/* Where to put the next block's bytes; NULL without memory. Its histories can stay packed only if it is given
 * the batch that they are for. */
uint8_t *unpacker_block(Unpacker *unpacker, size_t size, Batch *batch);

/* Adds histories `first` to `end` of the `count` in that block. False without memory, or if the block is
 * malformed; the caller must then drop whatever was added to the batch. */
bool pack_decode(Unpacker *unpacker, uint64_t count, uint64_t first, uint64_t end, Batch *batch);
void unpacker_free(Unpacker *unpacker);

#endif
