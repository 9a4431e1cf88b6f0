#include "history/builder.h"

#include <string.h>

void builder_end_history(linsweep_batch *builder) {
    if (builder->has_open_history && !pairing_end(&builder->pairing))
        builder->out_of_memory = true;
    builder->has_open_history = false;
}

linsweep_status builder_next_history(linsweep_batch *builder, const char *name) {
    builder_end_history(builder);
    Arena *arena = &builder->batch.arena;
    const char *copy = name ? arena_copy(arena, name, strlen(name))
                            : arena_format(arena, "%zu", builder->batch.histories.count);
    builder->out_of_memory |= !copy;
    pairing_begin(&builder->pairing, &builder->batch, copy);
    builder->has_open_history = true;
    return builder->out_of_memory ? LINSWEEP_NO_MEMORY : LINSWEEP_OK;
}

linsweep_status builder_add_event(linsweep_batch *builder, RecordedEvent event, bool is_valid) {
    if (builder->out_of_memory)
        return LINSWEEP_NO_MEMORY;
    if (!builder->has_open_history)
        return LINSWEEP_BAD_USAGE;
    is_valid &= values_hold(builder->batch.values, event.value);
    if (is_valid)
        pairing_add(&builder->pairing, &event, 1, 0);
    else
        pairing_fail(&builder->pairing, 0, "an event has a bad argument, such as a value of another batch");
    builder->out_of_memory = builder->pairing.out_of_memory;
    return builder->out_of_memory ? LINSWEEP_NO_MEMORY : is_valid ? LINSWEEP_OK : LINSWEEP_BAD_USAGE;
}

Batch *builder_finish(linsweep_batch *builder) {
    builder_end_history(builder);
    if (builder->out_of_memory)
        return NULL;
    batch_seal(&builder->batch);
    builder->batch.progress = 1;
    return &builder->batch;
}
