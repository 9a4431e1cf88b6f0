#ifndef INPUT_PACK_DECODE_H
#define INPUT_PACK_DECODE_H

#include "input/pack/column.h"

/* A zeroed one is ready, and its memory is reused. */
typedef struct {
    uint64_t memory; /* the cap; 0 is none */
    bool out_of_memory;

    ARRAY(uint8_t) block;
    Column columns[COLUMN_COUNT];
    ARRAY(Value) values; /* the batch's, by the block's word */
    ARRAY(Value) items;
    ARRAY(Value) processes;
    ARRAY(Operation) actions;
    ARRAY(uint32_t) rows;    /* the operations' four columns, one after another */
    ARRAY(uint8_t) is_taken; /* by time */
} Unpacker;

/* Where to put the next block's bytes; NULL without memory. */
uint8_t *unpacker_block(Unpacker *unpacker, size_t size);

/* Adds histories `first` to `end` of the `count` in that block. False without memory, or if the block is not
 * sound; then the batch has gained junk. */
bool pack_decode(Unpacker *unpacker, uint64_t count, uint64_t first, uint64_t end, Batch *batch);
void unpacker_free(Unpacker *unpacker);

#endif
