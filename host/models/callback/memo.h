/* A hash table of the steps that a model has answered. Any number of threads may read it without a lock,
 * while one at a time adds to it. A zeroed memo is empty. */
#ifndef MODELS_CALLBACK_MEMO_H
#define MODELS_CALLBACK_MEMO_H

#include "layout.h"

#include <stdatomic.h>
#include <stddef.h>

typedef struct {
    Word count; /* of successors */
    Word first; /* the only one; or if there are more, where the memo's owner keeps them */
} Answer;

typedef struct {
    _Atomic uint64_t key; /* 0 while the cell is free. It is written last */
    Answer answer;
} MemoCell;

typedef struct MemoTable {
    struct MemoTable *outgrown; /* the table before it, which a reader may still be in */
    size_t mask;
    MemoCell cells[];
} MemoTable;

typedef struct {
    MemoTable *_Atomic table;
    atomic_size_t count;
    uint64_t bytes;
} Memo;

static inline uint64_t memo_key(Word state, Word operation) {
    return (uint64_t)state << 32 | (operation + 1);
}

static inline size_t memo_home(const MemoTable *table, uint64_t key) {
    return (size_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15U >> 32) & table->mask;
}

static inline bool memo_find(const Memo *memo, uint64_t key, Answer *answer) {
    const MemoTable *table = atomic_load_explicit(&memo->table, memory_order_acquire);
    if (!table)
        return false;
    for (size_t place = memo_home(table, key);; place = (place + 1) & table->mask) {
        uint64_t found = atomic_load_explicit(&table->cells[place].key, memory_order_acquire);
        if (found == key)
            *answer = table->cells[place].answer;
        if (found == key || !found)
            return found;
    }
}

/* The key must be new. False if the memo would then take more than `most_bytes`, or without memory. */
bool memo_add(Memo *memo, uint64_t key, Answer answer, uint64_t most_bytes);
void memo_free(Memo *memo);

#endif
