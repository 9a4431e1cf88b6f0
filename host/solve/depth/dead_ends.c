#include "solve/depth/dead_ends.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { RECORD_KEY_WORDS, RECORD_CLASSES, RECORD_KEY };
enum { FEWEST_CELLS = 64 };
/* Work: of finding a cell while the table fits in the processor's cache, and once it does not. */
enum { CACHED_CELLS = 1 << 15, WORK_IN_CACHE = 6, WORK_IN_MEMORY = 30, WORDS_PER_WORK = 8 };

static bool write_key(DeadEnds *table, const Position *position, Word *hash) {
    if (!position_write_key(position, &table->key))
        return false;
    table->work += (table->cells.count > CACHED_CELLS ? WORK_IN_MEMORY : WORK_IN_CACHE) +
                   table->key.count / WORDS_PER_WORK;
    *hash = (Word)XXH3_64bits(table->key.items, table->key.count * sizeof(Word));
    return true;
}

/* What a class has spent matters until nothing could observe it. */
static bool has_spent_what_matters(const Position *position, const ItemClass *class) {
    return class->spent && class->due >= position->deadline;
}

static bool has_spent_as_much(const Position *position, const Word *pairs, Word count, bool or_more) {
    const ItemClass *classes = position->classes.items;
    for (const Word *pair = pairs; pair < pairs + 2 * (size_t)count; pair += 2)
        if (or_more ? classes[pair[0]].spent < pair[1] : classes[pair[0]].spent != pair[1])
            return false;
    for (size_t i = 0; !or_more && i < position->classes.count; i++)
        count -= has_spent_what_matters(position, &classes[i]);
    return or_more || count == 0;
}

bool dead_ends_include(DeadEnds *table, const Position *position, bool by_dominance) {
    Word hash;
    if (!dead_ends_may_include(table, position) || !write_key(table, position, &hash))
        return false;
    const DeadEndCell *cells = table->cells.items;
    size_t mask = table->cells.count - 1, words = table->key.count;
    for (size_t i = hash & mask; cells[i].record; i = (i + 1) & mask) {
        const Word *record = table->records.items + cells[i].record;
        table->work += cells[i].hash == hash ? 2 : 0;
        if (cells[i].hash == hash && record[RECORD_KEY_WORDS] == words &&
            has_spent_as_much(position, record + RECORD_KEY + words, record[RECORD_CLASSES], by_dominance) &&
            memcmp(record + RECORD_KEY, table->key.items, words * sizeof(Word)) == 0)
            return true;
    }
    return false;
}

static void put_cell(DeadEndCell *cells, size_t count, DeadEndCell cell) {
    size_t i = cell.hash & (count - 1);
    while (cells[i].record)
        i = (i + 1) & (count - 1);
    cells[i] = cell;
}

/* The larger table is built above the old one, and moved down, so that a reused table allocates nothing. */
static bool grow(DeadEnds *table) {
    size_t old = table->cells.count, count = MAX(4 * old, (size_t)FEWEST_CELLS);
    if (!ARRAY_RESERVE(table->cells, old + count))
        return false;
    DeadEndCell *cells = table->cells.items, *grown = memset(cells + old, 0, count * sizeof *cells);
    for (size_t i = 0; i < old; i++)
        if (cells[i].record)
            put_cell(grown, count, cells[i]);
    memmove(cells, grown, count * sizeof *cells);
    table->cells.count = count;
    table->work += old;
    return true;
}

bool dead_ends_add(DeadEnds *table, const Position *position) {
    Word hash;
    if (!write_key(table, position, &hash) || (2 * table->count >= table->cells.count && !grow(table)))
        return false;
    size_t offset = MAX(table->records.count, (size_t)1), words = table->key.count;
    size_t most = offset + RECORD_KEY + words + 2 * position->classes.count;
    if (most >= NONE || !ARRAY_RESERVE(table->records, most))
        return false;
    Word *record = table->records.items + offset, *pairs = record + RECORD_KEY + words, *end = pairs;
    memcpy(record + RECORD_KEY, table->key.items, words * sizeof(Word));
    for (Word i = 0; i < position->classes.count; i++)
        if (has_spent_what_matters(position, &position->classes.items[i])) {
            *end++ = i;
            *end++ = position->classes.items[i].spent;
        }
    record[RECORD_KEY_WORDS] = (Word)words;
    record[RECORD_CLASSES] = (Word)(end - pairs) / 2;
    table->records.count = (size_t)(end - table->records.items);
    put_cell(table->cells.items, table->cells.count, (DeadEndCell){hash, (Word)offset});
    table->count++;
    table->most_done = MAX(table->most_done, position->done_count);
    table->work += position->classes.count / WORDS_PER_WORK;
    return true;
}

uint64_t dead_ends_bytes(const DeadEnds *table) {
    return table->cells.capacity * sizeof(DeadEndCell) + table->records.capacity * sizeof(Word);
}

void dead_ends_clear(DeadEnds *table) {
    table->cells.count = table->count = table->records.count = table->most_done = 0;
}

void dead_ends_free(DeadEnds *table) {
    ARRAY_FREE(table->cells);
    ARRAY_FREE(table->records);
    ARRAY_FREE(table->key);
    dead_ends_clear(table);
}
