/* Blocks are copied out of the file before they are checked. That costs no more than the page faults of a
 * mapping would, and a file that changes or shrinks meanwhile cannot crash the reader. */
#include "input/pack/reader.h"

#include "history/pairing.h"
#include "input/files/stream.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <xxhash.h>

#define DAMAGED "the pack is damaged or cut off: "

/* These return NULL, or what is wrong. */

static const char *list_blocks(Pack *pack, const uint8_t *index, uint64_t count, uint64_t index_offset) {
    uint64_t offset = HEADER_SIZE;
    if (!ARRAY_RESIZE(pack->blocks, count))
        return "out of memory";
    for (uint64_t i = 0; i < count; i++, index += ENTRY_SIZE) {
        IndexEntry entry = {load_64(index), load_64(index + WORD), load_64(index + 2 * WORD),
                            load_64(index + 3 * WORD)};
        if (entry.size > index_offset - offset || !entry.history_count || entry.history_count > entry.size ||
            entry.operation_count > entry.size)
            return DAMAGED "its index does not fit its blocks";
        pack->blocks.items[i] = (IndexedBlock){entry, offset, pack->history_count};
        offset += entry.size;
        pack->history_count += entry.history_count;
    }
    return offset == index_offset ? NULL : DAMAGED "its index does not fit its blocks";
}

static const char *read_index(Pack *pack, uint64_t size) {
    uint8_t trailer[TRAILER_SIZE];
    if (size < HEADER_SIZE + TRAILER_SIZE ||
        !read_at(pack->file, trailer, sizeof trailer, size - TRAILER_SIZE) ||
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
    if (read_at(pack->file, index, count * ENTRY_SIZE, offset) &&
        XXH3_64bits(index, count * ENTRY_SIZE) == load_64(trailer + WORD))
        problem = list_blocks(pack, index, count, offset);
    free(index);
    return problem;
}

bool pack_open(Pack *pack, int file, uint64_t size, char *problem, size_t problem_size) {
    *pack = (Pack){.file = file};
    uint8_t header[HEADER_SIZE];
    bool is_pack = read_at(file, header, sizeof header, 0) && memcmp(header, PACK_MAGIC, WORD) == 0;
    if (is_pack && load_64(header + WORD) != PACK_VERSION) {
        snprintf(problem, problem_size,
                 "the pack is version %" PRIu64
                 ", and this release reads version %d: it is newer, or damaged",
                 load_64(header + WORD), PACK_VERSION);
        return false;
    }
    const char *found = is_pack ? read_index(pack, size) : "the file is not a pack, or its start is damaged";
    if (found)
        snprintf(problem, problem_size, "%s", found);
    return !found;
}

void pack_close(Pack *pack) { ARRAY_FREE(pack->blocks); }

static const IndexedBlock *block_of(const Pack *pack, uint64_t history) {
    size_t low = 0;
    for (size_t high = pack->blocks.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(pack->blocks.items[middle].first_history <= history ? &low : &high) = middle;
    }
    return &pack->blocks.items[low];
}

static uint64_t end_of(const IndexedBlock *block) {
    return block->first_history + block->entry.history_count;
}

uint64_t pack_extent(const Pack *pack, uint64_t first, uint64_t end, uint64_t operations) {
    const IndexedBlock *block = block_of(pack, first);
    for (uint64_t taken = 0; end_of(block) < end; block++) {
        taken += block->entry.operation_count + block->entry.history_count;
        if (taken + block[1].entry.operation_count / 2 >= operations)
            break;
    }
    return MIN(end_of(block), end);
}

/* The name of a block's first history starts its first column. */
static bool add_too_large(const Pack *pack, const IndexedBlock *block, Batch *batch) {
    char name[2 * PATH_MAX] = "";
    uint64_t size = block->entry.size - MIN(block->entry.size, (uint64_t)COLUMN_HEADER_SIZE);
    read_at(pack->file, name, MIN(size, sizeof name - 1), block->offset + COLUMN_HEADER_SIZE);
    History history = {
        .name = arena_copy(&batch->arena, name, strlen(name)), .error = TOO_LARGE_MESSAGE, .too_large = true};
    return history.name && ARRAY_PUSH(batch->histories, history);
}

static bool read_block(const Pack *pack, const IndexedBlock *block, const char *path, uint64_t first,
                       uint64_t end, Unpacker *unpacker, Batch *batch) {
    const IndexEntry *entry = &block->entry;
    if (entry->history_count == 1 && outgrows(entry->operation_count * sizeof(Operation), unpacker->memory))
        return add_too_large(pack, block, batch);
    bool may_stay_packed = unpacker->handling != ROWS_UNPACKED && entry->operation_count <= MOST_PACKED_ROWS;
    unpacker->place = (BlockPlace){path, block->offset, block->first_history, end_of(block)};
    uint8_t *bytes = unpacker_block(unpacker, entry->size, may_stay_packed ? batch : NULL);
    if (!bytes)
        return false;
    size_t history_count = batch->histories.count, operation_count = batch->operations.count;
    const char *problem;
    if (!read_at(pack->file, bytes, entry->size, block->offset))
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

bool pack_read(const Pack *pack, const char *path, uint64_t first, uint64_t end, Unpacker *unpacker,
               Batch *batch) {
    for (const IndexedBlock *block = block_of(pack, first); first < end; first = end_of(block++))
        if (!read_block(pack, block, path, first - block->first_history,
                        MIN(end, end_of(block)) - block->first_history, unpacker, batch))
            return false;
    return true;
}
