/* The pack format: its index, and reading histories by their position. Blocks are copied out of the file
 * before they are checked. That costs no more than the page faults of a mapping would, and a file that
 * changes or shrinks meanwhile cannot crash the reader. */

#include "input/reader.h"
#include "input/files/stream.h"

#include <assert.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <xxhash.h>

#define DAMAGED "the pack is damaged or cut off: "

typedef struct {
    IndexEntry entry;
    uint64_t offset, first_history;
} IndexedBlock;

/* A document's index. It never changes once it has been read, so many threads may use it at once. */
typedef struct {
    uint64_t history_count, block_count;
    IndexedBlock blocks[];
} PackIndex;

/* ---- The index. These two return NULL, or what is wrong ---- */

static const char *list_blocks(Document *document, const uint8_t *index, uint64_t count,
                               uint64_t index_offset) {
    uint64_t offset = HEADER_SIZE;
    PackIndex *pack = document->index = malloc(sizeof *pack + count * sizeof *pack->blocks);
    if (!pack)
        return "out of memory";
    *pack = (PackIndex){.block_count = count};
    for (uint64_t i = 0; i < count; i++, index += ENTRY_SIZE) {
        IndexEntry entry = {load_64(index), load_64(index + WORD), load_64(index + 2 * WORD),
                            load_64(index + 3 * WORD)};
        if (entry.size > index_offset - offset || !entry.history_count || entry.history_count > entry.size ||
            entry.operation_count > entry.size)
            return DAMAGED "its index does not fit its blocks";
        pack->blocks[i] = (IndexedBlock){entry, offset, pack->history_count};
        offset += entry.size;
        pack->history_count += entry.history_count;
    }
    return offset == index_offset ? NULL : DAMAGED "its index does not fit its blocks";
}

static const char *read_index(Document *document) {
    uint64_t size = document->size;
    uint8_t trailer[TRAILER_SIZE];
    if (size < HEADER_SIZE + TRAILER_SIZE ||
        !read_at(document->file, trailer, sizeof trailer, size - TRAILER_SIZE) ||
        memcmp(trailer + 2 * WORD, PACK_MAGIC, WORD) != 0)
        return DAMAGED "it does not end as a pack does";
    uint64_t count = load_64(trailer);
    if (count > (size - HEADER_SIZE - TRAILER_SIZE) / ENTRY_SIZE)
        return DAMAGED "its index is longer than the file";
    uint64_t offset = size - TRAILER_SIZE - count * ENTRY_SIZE;
    uint8_t *index = malloc(count * ENTRY_SIZE + 1);
    if (!index)
        return "out of memory";
    const char *problem = DAMAGED "its index does not match its checksum";
    if (read_at(document->file, index, count * ENTRY_SIZE, offset) &&
        XXH3_64bits(index, count * ENTRY_SIZE) == load_64(trailer + WORD))
        problem = list_blocks(document, index, count, offset);
    free(index);
    return problem;
}

static uint64_t open_index(Document *document) {
    uint8_t header[HEADER_SIZE];
    bool is_pack = read_at(document->file, header, sizeof header, 0) && memcmp(header, PACK_MAGIC, WORD) == 0;
    if (is_pack && load_64(header + WORD) != PACK_VERSION) {
        snprintf(document->problem, sizeof document->problem,
                 "the pack is version %" PRIu64
                 ", and this release reads version %d: it is newer, or damaged",
                 load_64(header + WORD), PACK_VERSION);
        return 0;
    }
    const char *problem = is_pack ? read_index(document) : "the file is not a pack, or its start is damaged";
    const PackIndex *pack = document->index;
    if (!problem && pack->history_count)
        return pack->history_count;
    document_set_problem(document, problem ? problem : "no history was found in the pack", 0);
    free(document->index);
    document->index = NULL;
    return 0;
}

/* ---- Blocks ---- */

static const IndexedBlock *block_of(const PackIndex *pack, uint64_t history) {
    assert(history < pack->history_count);
    size_t low = 0;
    for (size_t high = pack->block_count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (pack->blocks[middle].first_history <= history)
            low = middle;
        else
            high = middle;
    }
    return &pack->blocks[low];
}

static uint64_t end_of(const IndexedBlock *block) {
    return block->first_history + block->entry.history_count;
}

/* Chunks end between blocks where they can, so that no block is decoded twice. */
static uint64_t chunk_end(const Document *document, uint64_t first, uint64_t end, uint64_t operations) {
    const IndexedBlock *block = block_of(document->index, first);
    for (uint64_t taken = 0; end_of(block) < end; block++) {
        taken += block->entry.operation_count + block->entry.history_count;
        if (taken + block[1].entry.operation_count / 2 >= operations)
            break;
    }
    return MIN(end_of(block), end);
}

/* The name of a block's first history starts its first column. */
static bool add_too_large(const Document *document, const IndexedBlock *block, Batch *batch) {
    char name[2 * PATH_MAX] = "";
    uint64_t size = block->entry.size - MIN(block->entry.size, (uint64_t)COLUMN_HEADER_SIZE);
    read_at(document->file, name, MIN(size, sizeof name - 1), block->offset + COLUMN_HEADER_SIZE);
    History history = {
        .name = arena_copy(&batch->arena, name, strlen(name)), .error = TOO_LARGE_MESSAGE, .too_large = true};
    return history.name && ARRAY_PUSH(batch->histories, history);
}

/* Adds the block's histories `first` to `end`. A damaged block adds one error in place of them all. Shards
 * may divide a block, so damage that every shard can see is reported only by the one that asks for its
 * first history. False without memory. */
static bool read_block(const Document *document, const IndexedBlock *block, uint64_t first, uint64_t end,
                       Unpacker *unpacker, Batch *batch) {
    const IndexEntry *entry = &block->entry;
    if (entry->history_count == 1 && outgrows(entry->operation_count * sizeof(Operation), unpacker->memory))
        return add_too_large(document, block, batch);
    bool may_stay_packed = unpacker->handling != ROWS_UNPACKED && entry->operation_count <= MOST_PACKED_ROWS;
    unpacker->place = (BlockPlace){document->path, block->offset, block->first_history, end_of(block)};
    uint8_t *bytes = unpacker_block(unpacker, entry->size, may_stay_packed ? batch : NULL);
    if (!bytes)
        return false;
    size_t history_count = batch->histories.count, operation_count = batch->operations.count;
    const char *problem;
    if (!read_at(document->file, bytes, entry->size, block->offset))
        problem = "cannot be read";
    else if (XXH3_64bits(bytes, entry->size) != entry->checksum)
        problem = "does not match its checksum";
    else if (!pack_decode(unpacker, entry->history_count, first, end, batch))
        problem = BLOCK_IS_MALFORMED;
    else
        return true;
    batch->histories.count = history_count;
    batch->operations.count = operation_count;
    if (unpacker->out_of_memory || (first > 0 && !unpacker->has_read_tables))
        return !unpacker->out_of_memory;
    History damage;
    return describe_damage(unpacker->place, problem, &batch->arena, &damage) &&
           ARRAY_PUSH(batch->histories, damage);
}

static bool read_chunk(Reader *reader, const InputChunk *chunk, Batch *batch) {
    reader->unpacker.memory = reader->options->memory;
    const IndexedBlock *block = block_of(chunk->document->index, chunk->begin);
    for (uint64_t first = chunk->begin; first < chunk->end; first = end_of(block++))
        if (!read_block(chunk->document, block, first - block->first_history,
                        MIN(chunk->end, end_of(block)) - block->first_history, &reader->unpacker, batch))
            return false;
    return true;
}

static FormatMatch match(const char *at, const char *end) {
    return end - at >= WORD && memcmp(at, PACK_MAGIC, WORD) == 0 ? MATCH_CERTAIN : MATCH_NO;
}

const Format pack_format = {
    .suffixes = {".lsw"},
    .file_weight = 36,
    .match = match,
    .binary = &(const BinaryReader){.read = read_chunk, .open_index = open_index, .chunk_end = chunk_end},
};
