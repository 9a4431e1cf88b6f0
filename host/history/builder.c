/* Histories from calls, with no text in between. */
#include "history/builder.h"

#include "history/pairing.h"

#include <string.h>

struct linsweep_batch {
    Batch batch;
    Pairing pairing;
    bool has_open_history, out_of_memory;
};

linsweep_batch *linsweep_batch_new(void) {
    linsweep_batch *builder = calloc(1, sizeof *builder);
    if (builder && !batch_clear(&builder->batch)) {
        free(builder);
        return NULL;
    }
    return builder;
}

void linsweep_batch_free(linsweep_batch *batch) {
    if (batch) {
        batch_free(&batch->batch);
        pairing_free(&batch->pairing);
    }
    free(batch);
}

void linsweep_batch_clear(linsweep_batch *batch) {
    batch->has_open_history = false;
    batch->out_of_memory = !batch_clear(&batch->batch);
}

static Value made(linsweep_batch *builder, Value value) {
    builder->out_of_memory |= value == VALUE_ABSENT;
    return value;
}

linsweep_value linsweep_boolean(linsweep_batch *batch, bool truth) {
    (void)batch;
    return truth ? VALUE_TRUE : VALUE_FALSE;
}

linsweep_value linsweep_integer(linsweep_batch *batch, int64_t number) {
    return made(batch, value_integer(batch->batch.values, number));
}

linsweep_value linsweep_string(linsweep_batch *batch, const char *text, size_t length) {
    return made(batch, value_of_text(batch->batch.values, KIND_STRING, text, length));
}

linsweep_value linsweep_keyword(linsweep_batch *batch, const char *name) {
    name += *name == ':';
    return made(batch, value_of_text(batch->batch.values, KIND_KEYWORD, name, strlen(name)));
}

/* An item that the batch does not hold makes a value that it does not hold either, which no event accepts. */
static Value collection(linsweep_batch *builder, ValueKind kind, const Value *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!values_hold(builder->batch.values, items[i]))
            return VALUE_ABSENT;
    return made(builder, value_of_items(builder->batch.values, kind, items, count));
}

linsweep_value linsweep_vector(linsweep_batch *batch, const linsweep_value *items, size_t count) {
    return collection(batch, KIND_VECTOR, items, count);
}

linsweep_value linsweep_set(linsweep_batch *batch, const linsweep_value *items, size_t count) {
    return collection(batch, KIND_SET, items, count);
}

static void end_history(linsweep_batch *builder) {
    if (builder->has_open_history && !pairing_end(&builder->pairing))
        builder->out_of_memory = true;
    builder->has_open_history = false;
}

linsweep_status linsweep_next_history(linsweep_batch *batch, const char *name) {
    end_history(batch);
    Arena *arena = &batch->batch.arena;
    const char *copy = name ? arena_copy(arena, name, strlen(name))
                            : arena_format(arena, "%zu", batch->batch.histories.count);
    batch->out_of_memory |= !copy;
    pairing_begin(&batch->pairing, &batch->batch, copy);
    batch->has_open_history = true;
    return batch->out_of_memory ? LINSWEEP_NO_MEMORY : LINSWEEP_OK;
}

/* A refused event spoils its history, so that ignoring the status cannot lead to a verdict on the rest. */
static linsweep_status record(linsweep_batch *builder, RecordedEvent event, bool is_sound) {
    if (builder->out_of_memory)
        return LINSWEEP_NO_MEMORY;
    if (!builder->has_open_history)
        return LINSWEEP_BAD_USAGE;
    is_sound &= values_hold(builder->batch.values, event.value);
    if (is_sound)
        pairing_add(&builder->pairing, &event, 1, 0);
    else
        pairing_fail(&builder->pairing, 0, "an event has a bad argument, such as a value of another batch");
    builder->out_of_memory = builder->pairing.out_of_memory;
    return builder->out_of_memory ? LINSWEEP_NO_MEMORY : is_sound ? LINSWEEP_OK : LINSWEEP_BAD_USAGE;
}

static RecordedEvent invocation(linsweep_batch *builder, Value key, int64_t process, const char *f,
                                Value value) {
    RecordedEvent event = {.type = EVENT_INVOKE, .value = value, .key = key, .producer = VALUE_ABSENT};
    event.process = linsweep_integer(builder, process);
    event.f = f ? linsweep_keyword(builder, f) : VALUE_ABSENT;
    return event;
}

linsweep_status linsweep_invoke(linsweep_batch *batch, int64_t process, const char *f, linsweep_value value) {
    return record(batch, invocation(batch, VALUE_ABSENT, process, f, value), f != NULL);
}

linsweep_status linsweep_invoke_on(linsweep_batch *batch, linsweep_value key, int64_t process, const char *f,
                                   linsweep_value value) {
    bool is_sound = f && values_hold(batch->batch.values, key);
    return record(batch, invocation(batch, key, process, f, value), is_sound);
}

linsweep_status linsweep_complete(linsweep_batch *batch, int64_t process, linsweep_completion completion,
                                  linsweep_value value) {
    RecordedEvent event = {
        .type = completion == LINSWEEP_COMPLETED_OK     ? EVENT_OK
                : completion == LINSWEEP_COMPLETED_FAIL ? EVENT_FAIL
                                                        : EVENT_INFO,
        .process = linsweep_integer(batch, process),
        .f = VALUE_ABSENT,
        .value = value,
        .key = VALUE_ABSENT,
        .producer = VALUE_ABSENT,
    };
    return record(batch, event, (unsigned)completion <= LINSWEEP_COMPLETED_INFO);
}

Batch *builder_finish(linsweep_batch *builder) {
    end_history(builder);
    if (builder->out_of_memory)
        return NULL;
    batch_seal(&builder->batch);
    builder->batch.progress = 1;
    return &builder->batch;
}
