#include "history/history.h"

#include <assert.h>

bool batch_clear(Batch *batch) {
    if (batch->values)
        values_clear(batch->values);
    else
        batch->values = values_new();
    batch->histories.count = batch->operations.count = 0;
    arena_clear(&batch->arena);
    batch->sequence = batch->first_ordinal = 0;
    batch->progress = -1;
    return batch->values != NULL;
}

void batch_seal(Batch *batch) {
    size_t first = 0;
    for (size_t i = 0; i < batch->histories.count; i++) {
        History *history = &batch->histories.items[i];
        if (history->packed)
            continue;
        history->operations = batch->operations.items ? batch->operations.items + first : NULL;
        first += history->operation_count;
    }
    assert(first <= batch->operations.count);
}

void batch_free(Batch *batch) {
    values_free(batch->values);
    ARRAY_FREE(batch->histories);
    ARRAY_FREE(batch->operations);
    arena_free(&batch->arena);
    *batch = (Batch){0};
}
