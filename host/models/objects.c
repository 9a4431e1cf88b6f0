/* Linearizability is local: a history is linearizable exactly if each object's operations are (Herlihy and
 * Wing). So a history is split by key, and each key is checked alone. */
#include "models/objects.h"

#include <assert.h>

static void report_key(const Rules *rules, Keys keys, const Operation *operation, Value key, Fault *fault) {
    Text *message = &fault->message;
    fault->time = key == VALUE_ABSENT ? operation->call : operation->completion;
    if (keys == KEYS_FIELD) {
        text_add(message, "with --keys field, an operation must have a :key");
    } else if (key == VALUE_ABSENT) {
        text_add(message,
                 "with --keys tuple, an invocation's value must be [key value], such as [7 nil] for a "
                 "read, not ");
        quote_value(rules->values, operation->input, message);
    } else {
        text_add(message, "the operation was invoked on key ");
        quote_value(rules->values, key, message);
        text_add(message, ", so its completion must be [key value] with that key, not ");
        quote_value(rules->values, operation->output, message);
    }
}

/* A counting sort of the operations by key. */
static linsweep_status sort_by_key(const Rules *rules, Split *split, Words *objects, Fault *fault) {
    const History *history = split->history;
    if (!ARRAY_RESIZE(*objects, history->operation_count) ||
        !ARRAY_RESIZE(split->order, history->operation_count))
        return LINSWEEP_NO_MEMORY;
    index_clear(&split->index);
    for (uint32_t i = 0; i < history->operation_count; i++) {
        Value key;
        if (read_key(rules, split->keys, &history->operations[i], &key) != KEY_FOUND) {
            report_key(rules, split->keys, &history->operations[i], key, fault);
            return LINSWEEP_BAD_INPUT;
        }
        assert(objects->items);
        objects->items[i] = key == VALUE_ABSENT ? NONE : index_add(&split->index, key);
    }
    split->object_count = (uint32_t)split->index.keys.count;
    if (split->index.failed || !words_fill(&split->starts, split->object_count + 2, 0))
        return LINSWEEP_NO_MEMORY;
    Word *starts = split->starts.items;
    for (uint32_t i = 0; i < history->operation_count; i++)
        if (objects->items[i] != NONE)
            starts[objects->items[i] + 2]++;
    for (uint32_t object = 0; object < split->object_count; object++)
        starts[object + 2] += starts[object + 1];
    for (uint32_t i = 0; i < history->operation_count; i++)
        if (objects->items[i] != NONE)
            split->order.items[starts[objects->items[i] + 1]++] = i;
    return LINSWEEP_OK;
}

linsweep_status split_history(const Rules *rules, const History *history, Split *split, Fault *fault) {
    split->history = history;
    KeyReading reading;
    bool is_readable = choose_keys_of(rules, history, &reading, fault);
    split->keys = is_readable ? reading.keys : KEYS_NONE;
    split->rival = reading.rival;
    split->object_count = history->operation_count > 0;
    if (split->keys == KEYS_NONE)
        return is_readable ? LINSWEEP_OK : LINSWEEP_BAD_INPUT;
    Words objects = {0};
    linsweep_status status = sort_by_key(rules, split, &objects, fault);
    ARRAY_FREE(objects);
    return status;
}

void split_free(Split *split) {
    index_free(&split->index);
    ARRAY_FREE(split->starts);
    ARRAY_FREE(split->order);
}

Object split_object(const Rules *rules, const Split *split, uint32_t object, Operation *buffer) {
    const History *history = split->history;
    if (split->keys == KEYS_NONE)
        return (Object){history->operations, history->operation_count, VALUE_ABSENT, history->inputs_copied};
    uint32_t count = (uint32_t)split_buffer_size(split, object);
    const Word *order = split->order.items + split->starts.items[object];
    for (uint32_t i = 0; i < count; i++) {
        buffer[i] = history->operations[order[i]];
        strip_key(rules, split->keys, &buffer[i]);
    }
    return (Object){buffer, count, (Value)split->index.keys.items[object], history->inputs_copied};
}
