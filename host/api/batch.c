/* The public functions for histories in memory. */
#include "history/builder.h"
#include "input/edn.h"

#include <string.h>

linsweep_batch *linsweep_batch_new(void) {
    linsweep_batch *batch = calloc(1, sizeof *batch);
    if (batch && !batch_clear(&batch->batch)) {
        free(batch);
        return NULL;
    }
    return batch;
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

/* Constructors have no status to return, so a failure is kept for the next call that has one. */
static Value note_if_absent(linsweep_batch *batch, Value value) {
    batch->out_of_memory |= value == VALUE_ABSENT;
    return value;
}

linsweep_value linsweep_boolean(linsweep_batch *batch, bool truth) {
    (void)batch;
    return truth ? VALUE_TRUE : VALUE_FALSE;
}

linsweep_value linsweep_integer(linsweep_batch *batch, int64_t number) {
    return note_if_absent(batch, value_integer(batch->batch.values, number));
}

linsweep_value linsweep_string(linsweep_batch *batch, const char *text, size_t length) {
    return note_if_absent(batch, value_of_text(batch->batch.values, KIND_STRING, text, length));
}

linsweep_value linsweep_keyword(linsweep_batch *batch, const char *name) {
    name += *name == ':';
    return note_if_absent(batch, value_of_text(batch->batch.values, KIND_KEYWORD, name, strlen(name)));
}

/* An item from another batch gives VALUE_ABSENT, which makes the event that uses it an error. */
static Value collection(linsweep_batch *batch, ValueKind kind, const Value *items, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!values_hold(batch->batch.values, items[i]))
            return VALUE_ABSENT;
    return note_if_absent(batch, value_of_items(batch->batch.values, kind, items, count));
}

linsweep_value linsweep_vector(linsweep_batch *batch, const linsweep_value *items, size_t count) {
    return collection(batch, KIND_VECTOR, items, count);
}

linsweep_value linsweep_set(linsweep_batch *batch, const linsweep_value *items, size_t count) {
    return collection(batch, KIND_SET, items, count);
}

linsweep_value linsweep_map(linsweep_batch *batch, const linsweep_value *items, size_t count) {
    Value map = collection(batch, KIND_MAP, items, 2 * count);
    return map != VALUE_ABSENT && value_count(batch->batch.values, map) == 2 * count ? map : VALUE_ABSENT;
}

linsweep_value linsweep_float(linsweep_batch *batch, double number) {
    return note_if_absent(batch, value_of_double(batch->batch.values, number));
}

linsweep_value linsweep_edn(linsweep_batch *batch, const char *text) {
    Value value;
    linsweep_error unread;
    linsweep_status status = edn_read_value(batch->batch.values, text, &value, &unread);
    batch->out_of_memory |= status == LINSWEEP_NO_MEMORY;
    return status == LINSWEEP_OK ? value : VALUE_ABSENT;
}

void linsweep_integers(linsweep_batch *batch, const int64_t *numbers, size_t count, linsweep_value *made) {
    for (size_t i = 0; i < count; i++)
        made[i] = linsweep_integer(batch, numbers[i]);
}

void linsweep_vectors(linsweep_batch *batch, const linsweep_value *items, size_t width, size_t count,
                      linsweep_value *made) {
    for (size_t i = 0; i < count; i++)
        made[i] = linsweep_vector(batch, width ? items + i * width : NULL, width);
}

linsweep_status linsweep_next_history(linsweep_batch *batch, const char *name) {
    return builder_next_history(batch, name);
}

static RecordedEvent invocation(linsweep_batch *batch, Value key, int64_t process, const char *f,
                                Value value) {
    RecordedEvent event = {.type = EVENT_INVOKE, .value = value, .key = key, .producer = VALUE_ABSENT};
    event.process = linsweep_integer(batch, process);
    event.f = f ? linsweep_keyword(batch, f) : VALUE_ABSENT;
    return event;
}

linsweep_status linsweep_invoke(linsweep_batch *batch, int64_t process, const char *f, linsweep_value value) {
    return builder_add_event(batch, invocation(batch, VALUE_ABSENT, process, f, value), f != NULL);
}

linsweep_status linsweep_invoke_on(linsweep_batch *batch, linsweep_value key, int64_t process, const char *f,
                                   linsweep_value value) {
    bool is_valid = f && values_hold(batch->batch.values, key);
    return builder_add_event(batch, invocation(batch, key, process, f, value), is_valid);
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
    return builder_add_event(batch, event, (unsigned)completion <= LINSWEEP_COMPLETED_INFO);
}
