/* A packed history is one whose operations are still rows in a block's columns, which the column kernels
 * can read as they are. Only the rows' processes have been checked, so whoever reads them must check the
 * rest. */
#ifndef INPUT_PACK_ROWS_H
#define INPUT_PACK_ROWS_H

#include "input/pack/column.h"

/* Where a block is, for saying what was lost with it. */
typedef struct {
    const char *path;
    uint64_t offset, first_history, end_history;
} BlockPlace;

/* A block whose tables have been read. Their values are the batch's. */
typedef struct {
    Column columns[COLUMN_COUNT];
    const Operation *actions; /* a completion is TIME_NEVER if there is none, and otherwise 0 */
    const Value *processes;
    BlockPlace place;
    size_t first_in_batch, end_in_batch; /* its histories */
} PackedBlock;

typedef struct PackedRows {
    const PackedBlock *block;
    uint64_t flags;
    uint64_t operation, event, line; /* the history's first row in those columns */
} PackedRows;

/* Histories stay packed only if their block has at most MOST_PACKED_ROWS operations, and its wait, span
 * and action columns are at most PACKED_NUMBER_BYTES wide, with bases below PACKED_BASE_LIMIT. */
enum {
    MOST_PACKED_ROWS = 1 << 20,
    PACKED_NUMBER_BYTES = 3,
    PACKED_BASE_LIMIT = 1 << 8 * PACKED_NUMBER_BYTES
};

/* Checks the rows, and writes them out as operations. False if they are malformed. `is_taken` is scratch
 * memory of `history->duration + 1` bytes. */
bool rows_read_operations(const PackedRows *rows, const History *history, uint8_t *is_taken,
                          Operation *operations);
/* Gives the history its events and lines. False without memory. */
bool rows_read_origins(const PackedRows *rows, History *history, Arena *arena);

typedef enum { UNPACKED, UNPACK_MALFORMED, UNPACK_NO_MEMORY } UnpackOutcome;

/* Makes a packed history an ordinary one, with memory from its batch's arena. */
UnpackOutcome history_unpack(History *history, Arena *arena);
/* As history_event and history_line, for a history that may be packed. */
void history_locate(const History *history, Time time, int64_t *event, int64_t *line);

/* The one error that stands for all of a damaged block's histories. False without memory. */
bool describe_damage(BlockPlace place, const char *problem, Arena *arena, History *history);
#define BLOCK_IS_MALFORMED "is malformed"

#endif
